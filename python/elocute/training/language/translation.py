"""Bring domain text from another language, through the caller's translator and corrections."""

import csv
import os
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from elocute.cancellation import checkpoint
from elocute.errors import OptionError, TextError
from elocute.files import StrPath
from elocute.text.characters import normalize
from elocute.training.language.sources import Text, read_lines


class Translation(NamedTuple):
    lines: list[str]  # one for each line of the text
    corrected: int  # how many came from the corrections
    unused: list[str]  # the corrections' source lines that the text lacks


def translate(
    text: Text,
    translator: Callable[[Any], Any],
    corrections: Mapping[str, str] | StrPath | None = None,
    *,
    batched: bool = False,
) -> Translation:
    """Replace each line by its correction, or failing that by `translator(line)`.

    The translator gets each other line once; if `batched`, all in one list. `corrections` maps
    source lines to translations, or is a file with these two columns.
    """
    if isinstance(corrections, str | os.PathLike):
        corrections = read_corrections(corrections)
    corrections = corrections or {}
    fixed = {_key(source): target for source, target in corrections.items()}
    lines = [" ".join(line.split()) for line in read_lines(text)]
    keys = {line: _key(line) for line in lines if line}
    done = {line: fixed[key] for line, key in keys.items() if key in fixed}
    corrected = sum(line in done for line in lines)
    if corrections and not corrected:
        raise TextError("no correction matches a line of the text: the source line comes first")
    if wanted := [line for line in keys if line not in done]:
        found = translator(wanted) if batched else _one_by_one(translator, wanted)
        if isinstance(found, str) or not isinstance(found, Iterable):
            raise TextError(f"a batched translator returns a list, not {type(found).__name__}")
        found = list(found)
        if len(found) != len(wanted):
            raise TextError(f"the translator gave {len(found):,} lines for {len(wanted):,}")
        done.update(zip(wanted, found, strict=True))
    for line, target in done.items():
        if not isinstance(target, str):
            raise TextError(f"the translation of {line[:40]!r} is a {type(target).__name__}")
    present = set(keys.values())
    unused = [source for source in corrections if _key(source) not in present]
    return Translation([" ".join(done.get(line, "").split()) for line in lines], corrected, unused)


def read_corrections(path: StrPath) -> dict[str, str]:
    """Rows of a source line and its translation, parted by a tab or else as CSV.

    A row whose translation is empty has not been corrected yet.
    """
    rows = {n: line for n, line in enumerate(read_lines(path), start=1) if line.strip(" \t;,")}
    tabbed = any("\t" in line for line in rows.values())
    failures = []
    for separator in "\t" if tabbed else ";,":
        corrections: dict[str, str] = {}
        targets: dict[str, str] = {}
        for number, line in rows.items():
            try:
                cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
            except csv.Error as error:
                raise TextError(f"{path}, line {number}: {error}") from None
            if len(cells) < 2 and number == min(rows) < max(rows):
                continue  # a title
            if len(cells) < 2 or (any(cells[2:]) and not tabbed):
                failures.append(number)
                break
            source, target = cells[:2]
            if source and target:
                if targets.setdefault(_key(source), target) != target:
                    raise TextError(f"{path}, line {number}: {source[:40]!r} has two corrections")
                corrections[source] = target
        else:
            if not corrections:
                raise TextError(f"{path} has no corrections")
            return corrections
    raise TextError(f"{path}, line {max(failures)}: expected a line, a tab and its translation")


def command_translator(command: str) -> Callable[[list[str]], list[str]]:
    """A batched translator from a program that turns each line of its input into one of output."""
    try:
        arguments = shlex.split(command)
    except ValueError as error:
        raise OptionError(f"cannot read the translator's command: {error}") from None
    if not arguments:
        raise OptionError("the translator's command is empty")

    def run(lines: list[str]) -> list[str]:
        given = "".join(f"{line}\n" for line in lines)
        try:
            ran = subprocess.run(arguments, input=given, stdout=subprocess.PIPE, encoding="utf-8")
        except OSError as error:
            raise OptionError(f"cannot run {arguments[0]}: {error.strerror or error}") from error
        except UnicodeDecodeError:
            raise TextError(f"{arguments[0]} did not write UTF-8 text") from None
        if ran.returncode:
            raise TextError(f"the translator {arguments[0]} failed with status {ran.returncode}")
        return list(read_lines([ran.stdout])) if ran.stdout else []

    return run


def _one_by_one(translator: Callable[[str], Any], lines: list[str]) -> Iterable[Any]:
    for line in lines:
        checkpoint()
        yield translator(line)


def _key(line: str) -> str:
    """Spreadsheets add and drop quotation marks, and people retype capitals and spaces."""
    return " ".join(normalize(line).casefold().replace('"', "").split())
