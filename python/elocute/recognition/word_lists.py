"""Take a list of words or phrases from a caller or a file."""

import csv
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from elocute.batch.lines import read_lines
from elocute.errors import ManifestError, ModelError, TextError
from elocute.files import StrPath

Words: TypeAlias = Iterable[str] | StrPath

_SEPARATOR = re.compile(r"[;\t]|,(?!(?<=\d,)\d{3}\b)")


def as_word_list(words: Words) -> list[str]:
    """The distinct entries, in order. A string or a path names a file with one on each line."""
    if isinstance(words, str | os.PathLike):
        words = _read(Path(words))
    if not isinstance(words, Iterable):
        raise TextError(f"`words` must be a list of strings or a file's path, not {words!r}")
    entries: dict[str, str] = {}
    for word in words:
        if not isinstance(word, str):
            raise TextError(f"an entry of `words` must be a string, not {word!r}")
        if entry := " ".join(word.split()):
            entries.setdefault(entry.lower(), entry)
    if not entries:
        raise TextError("the list of words is empty")
    return list(entries.values())


def _read(path: Path) -> list[str]:
    try:
        lines = read_lines(path)
    except ManifestError as error:
        raise ModelError(f"{error} (`words` is a list, or the path of a file)") from error
    entries = []
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise ModelError(f"{path}, line {number}: not UTF-8 text; save it as UTF-8")
        cells = [line]
        if '"' in line or _SEPARATOR.search(line):
            found = _SEPARATOR.search(line.rpartition('"')[2])
            cells = next(csv.reader([line.strip()], delimiter=found[0] if found else "\t"))
        cells = [cell.strip() for cell in cells if cell.strip()]
        if len(cells) > 1:
            raise ModelError(f"{path}, line {number}: expected one word or phrase on each line")
        entries += [cell for cell in cells if not cell.startswith("#")]
    return entries
