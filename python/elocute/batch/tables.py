"""Parse JSON Lines, CSV and TSV into named values, one set per row."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from elocute.batch.lines import read_lines
from elocute.errors import ManifestError

HEADER_WITHIN_LINES = 50
SEPARATORS = "\t,;|"


class Entry(NamedTuple):
    """The row that starts on `line`, counted from 1. Names in `values` are in lower case."""

    line: int
    values: dict[str, Any]
    problem: str | None = None


def read_entries(path: Path) -> list[Entry]:
    """Parse a file that is JSON Lines by its name or first character, and otherwise a table."""
    lines = read_lines(path)
    first = next((line.lstrip() for line in lines if line.strip()), "")
    if not first:
        return []
    if first[0] != "{" and path.suffix.lower() not in {".jsonl", ".ndjson", ".json"}:
        return list(_table_entries(path, lines))
    entries = [_json_entry(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if first.rstrip() in {"[", "{"} or all(entry.problem for entry in entries):
        raise ManifestError(
            f"{path}, line {entries[0].line}: {entries[0].problem};"
            " JSON Lines has one whole object on each line"
        )
    return entries


def _json_entry(number: int, line: str) -> Entry:
    try:
        values = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Entry(number, {}, f"not valid JSON ({getattr(error, 'msg', error)})")
    if not isinstance(values, dict):
        return Entry(number, {}, "not a JSON object")
    return Entry(number, {name.strip().lower(): value for name, value in values.items()})


def _table_entries(path: Path, lines: list[str]) -> Iterator[Entry]:
    index, separator, names = _find_header(path, lines)
    width = max(column for column, name in enumerate(names, 1) if name)
    while index < len(lines):
        cells, used = _split(lines, index, separator)
        if cells is None:
            yield Entry(index + 1, {}, "a quotation mark is not closed where its cell ends")
        elif any(cells):
            padded = cells + [""] * (width - len(cells))
            values = {name: cell for name, cell in zip(names, padded, strict=False) if name}
            spill = f"more cells than the header has; put text that holds {separator!r} in quotes"
            yield Entry(index + 1, values, spill if any(cells[width:]) else None)
        index += used


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The index of the line after the header, the separator, and the columns' names."""
    found = []
    for index in range(min(len(lines), HEADER_WITHIN_LINES)):
        for separator in SEPARATORS:
            cells, used = _split(lines, index, separator)
            names = [cell.lower() for cell in cells or ()]
            if "audio" in names:
                found.append((index + used, separator, names))
    if not found:
        raise ManifestError(
            f"{path}: none of its first {HEADER_WITHIN_LINES} lines is a header with an 'audio'"
            " column, such as: id,audio,text"
        )
    # A title may be the bare word "Audio", so a line that also names the text wins.
    end, separator, names = max(found, key=lambda header: "text" in header[2])
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise ManifestError(f"{path}, line {end}: two columns are named {repeated[0]!r}")
    return end, separator, names


def _split(lines: list[str], index: int, separator: str) -> tuple[list[str] | None, int]:
    """The cells of the row that starts at `index`, and how many lines it takes.

    Broken quoting costs one line only, so that it cannot swallow the rows below.
    """
    rest = map(lines.__getitem__, range(index, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells, used = next(reader), reader.line_num
    except csv.Error:
        if separator != "\t":
            return None, 1
        # Scripts write TSV without quoting, so its quotation marks belong to the text.
        cells, used = lines[index].split(separator), 1
    return [cell.strip() for cell in cells], used
