"""Write the report and the exports that a command line asks for."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from elocute.batch import Failure, Row
from elocute.files import check_output, encoded, replacing, write_text
from elocute.reports.exports import CSV_HEADER, WRITERS, Timed, csv_lines

Files: TypeAlias = Mapping[str, Path | None]  # by format: html, textgrid, ctm, csv
Saver: TypeAlias = Callable[[Row, Any], None]

_SUFFIXES = {"html": ".html", "textgrid": ".TextGrid"}  # the formats that hold one recording
_UNSAFE_IN_NAMES = re.compile(r'^\.|[\x00-\x1f<>:"/\\|?*%\ud800-\udfff]')
_LONGEST_STEM = 200  # bytes; a name may have 255, and its temporary twin is longer


@contextmanager
def saving(files: Files, in_use: Iterable[Path | str | None], many: bool) -> Iterator[Saver]:
    """Give a function that saves a row's outcome in each format.

    With `many` rows, the formats that hold one recording go into a folder, a file for each id.
    """
    wanted = {kind: path for kind, path in files.items() if path is not None}
    folders = {kind: wanted.pop(kind) for kind in _SUFFIXES if many and kind in wanted}
    taken = [*in_use, *folders.values()]
    names: set[str] = set()
    for path in wanted.values():
        check_output(path, *taken)
        taken.append(path)
    for folder in folders.values():
        folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        streams = {kind: stack.enter_context(replacing(path)) for kind, path in wanted.items()}
        if "csv" in streams:
            streams["csv"].write(encoded(CSV_HEADER))

        def save(row: Row, outcome: Timed | Failure) -> None:
            stem = _new_stem(row.id, names)  # also for a failure, so that a rerun renames nothing
            if isinstance(outcome, Failure):
                if "csv" in streams:
                    failed = {"unit": "recording", "status": "failed"}
                    streams["csv"].write(encoded(csv_lines(row.id, [failed])))
                return
            for kind, stream in streams.items():
                stream.write(encoded(_text(kind, row, outcome).removeprefix(CSV_HEADER)))
            for kind, folder in folders.items():
                write_text(folder / (stem + _SUFFIXES[kind]), _text(kind, row, outcome))

        yield save


def _text(kind: str, row: Row, result: Timed) -> str:
    if kind == "html":
        from elocute.reports.html.report import Report

        return Report(result, row.audio, row.text).html()
    return WRITERS[kind](result, row.id)


def _new_stem(row_id: str, taken: set[str]) -> str:
    """A name that stays in the folder, and is the id's alone even where letter case is ignored."""
    stem = _UNSAFE_IN_NAMES.sub(lambda found: f"%{ord(found[0]):02X}", row_id)
    whole, folded = stem.encode(), unicodedata.normalize("NFD", stem).casefold()
    if len(whole) > _LONGEST_STEM or folded in taken:
        digest = hashlib.sha256(whole).hexdigest()[:12]
        stem = f"{whole[:_LONGEST_STEM].decode(errors='ignore')}~{digest}"
    taken.add(folded)
    return stem
