"""Read language models in the ARPA text format."""

import re
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from elocute.cancellation import checkpoint
from elocute.errors import ModelError
from elocute.models.ngrams.arpa_lines import MAX_ORDER, BadLine, parse
from elocute.models.ngrams.model import Chunk, NGramTables

MAX_NGRAMS = 200_000_000
_BLOCK_BYTES = 1 << 20
_MAX_PREAMBLE_LINES = 10_000
_COUNT = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})", re.ASCII)


class _Lines:
    """A place in a file that is read in blocks of whole lines."""

    def __init__(self, file: BufferedIOBase, path: Path) -> None:
        self._file, self._path = file, path
        self._lines_before = 0
        self.block = b""
        self.at = 0

    def more(self) -> bool:
        """Whether anything is left. If so, it starts at `block[at]`."""
        if self.at < len(self.block):
            return True
        checkpoint()
        block = self._file.read(_BLOCK_BYTES) + self._file.readline(_BLOCK_BYTES)
        if block:
            self._lines_before += self.block.count(b"\n")
            self.block, self.at = block if block.endswith(b"\n") else block + b"\n", 0
        return bool(block)

    def next(self) -> str | None:
        """The next line that is not empty, in lower case."""
        while self.more():
            first, self.at = self.at, self.block.index(b"\n", self.at) + 1
            if line := self.block[first : self.at].decode("utf-8-sig", "replace").strip():
                return line.lower()
        return None

    def error(self, complaint: str, at: int | None = None) -> ModelError:
        """About the line that holds the byte `at`, or else the line last read."""
        before = self.block.count(b"\n", 0, max(self.at - 1, 0) if at is None else at)
        return ModelError(f"{self._path}, line {self._lines_before + before + 1}: {complaint}")


def read_arpa(file: BufferedIOBase, path: Path) -> NGramTables:
    """Read the whole model into memory. `path` is only for messages."""
    lines = _Lines(file, path)
    if not any(lines.next() == "\\data\\" for _ in range(_MAX_PREAMBLE_LINES)):
        raise ModelError(
            f"{path} is not a language model: it is neither Sphinx's binary format nor "
            "ARPA text in UTF-8, which has a line \\data\\"
        )
    counts: list[int] = []
    while (count := _COUNT.match(line := lines.next() or "")) and int(count[1]) == len(counts) + 1:
        counts.append(int(count[2]))
        if len(counts) > MAX_ORDER or sum(counts) > MAX_NGRAMS:
            raise lines.error(f"the limits are order {MAX_ORDER} and {MAX_NGRAMS:,} n-grams")
    if count or not counts or not counts[0]:
        raise lines.error(f"expected 'ngram {len(counts) + 1 if count else 1}=' and a count")
    numbers: dict[bytes, int] = {}
    tables = []
    for n, promised in enumerate(counts, start=1):
        if line == f"\\{n}-grams:":
            tables.append(_section(lines, n, promised, numbers))
            line = lines.next() or ""
        elif promised:
            raise lines.error(f"expected \\{n}-grams:")
        else:
            tables.append(_empty(n, 0))
    if line != "\\end\\":
        raise lines.error("expected \\end\\")
    tables[-1].backoffs[:] = 0
    return NGramTables([word.decode() for word in numbers], tables)


def _section(lines: _Lines, n: int, promised: int, numbers: dict[bytes, int]) -> Chunk:
    table, found = _empty(n, promised), 0
    while lines.more():
        try:
            *columns, lines.at = parse(lines.block, lines.at, n, numbers)
        except BadLine as error:
            at, complaint = error.args
            raise lines.error(complaint, at) from None
        first, found = found, found + len(columns[0])
        if found <= promised:
            for whole, part in zip(table, columns, strict=True):
                whole[first:found] = part
        if lines.at < len(lines.block):
            break
    if found != promised:
        raise lines.error(f"the header promises {promised:,} {n}-grams, but there are {found:,}")
    return table


def _empty(n: int, rows: int) -> Chunk:
    return Chunk(np.empty((rows, n), np.int32), np.empty(rows, "f4"), np.empty(rows, "f4"))
