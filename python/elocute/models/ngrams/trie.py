"""Read Sphinx's binary language models a piece at a time, without holding the file.

After the header come the tables of quantised values, the unigrams, one array of bit-packed records
for each higher order, and the words. The trie runs backwards: a record's children put one older
word before it, and start at the place that its last field gives.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from elocute.errors import ModelError
from elocute.models.loading import modification
from elocute.models.ngrams.model import CHUNK_SIZE, Chunk, NGrams

MAGIC = b"Trie Language Model"

_NATS = np.float32(math.log(1.0001))  # Sphinx's logarithms have this base
_UNIGRAM = np.dtype([("probability", "<f4"), ("backoff", "<f4"), ("children", "<u4")])
_CODE_BITS = 16
_TABLE_BYTES = 4 << _CODE_BITS


class _Level(NamedTuple):
    """Where one order lies. Its records are a word, [a back-off,] a probability[, children]."""

    tables: int
    records: int
    backoff_bits: int
    children_bits: int


class _Records(NamedTuple):
    """Consecutive bit-packed records."""

    data: NDArray[np.uint8]
    first_bit: int
    width: int
    size: int

    def field(self, offset: int, bits: int) -> NDArray[np.uint32]:
        values = np.empty(self.size, np.uint32)
        # Every eighth record starts at the same bit of a byte, so a strided view reads them all.
        for phase in range(min(8, self.size)):
            byte, bit = divmod(self.first_bit + phase * self.width + offset, 8)
            out = values[phase::8]
            view = np.ndarray(len(out), "<u8", self.data, byte, (self.width,))
            np.right_shift(view, bit, out=out, casting="unsafe")
        values &= (1 << bits) - 1
        return values


class Trie(NGrams):
    """A binary model, which `chunks` reads from its file on each call."""

    def __init__(self, path: Path) -> None:
        self._path, self._modification = path.resolve(), modification(path)
        order = int(self._read(len(MAGIC), np.uint8, 1)[0])
        if order == 0:
            raise self._damaged()
        room: list[int] = self._read(len(MAGIC) + 1, "<u4", order).tolist()
        tables = len(MAGIC) + 1 + 4 * order + 4
        self._unigrams = tables + (2 * order - 3) * _TABLE_BYTES if order > 1 else tables - 4
        self._word_bits = room[0].bit_length()
        at = self._unigrams + (room[0] + 1) * _UNIGRAM.itemsize
        self._levels: dict[int, _Level] = {}
        for n in range(2, order + 1):
            middle = (_CODE_BITS, room[n].bit_length()) if n < order else (0, 0)
            self._levels[n] = _Level(tables + 2 * (n - 2) * _TABLE_BYTES, at, *middle)
            at += ((room[n - 1] + 1) * self._width(n) + 7) // 8 + 8
        spelling = self._read(at + 4, np.uint8, int(self._read(at, "<u4", 1)[0]))
        try:
            self.words = str(spelling.data, "utf-8").split("\0")[:-1]
        except UnicodeDecodeError:
            raise ModelError(f"{path}: its words are not UTF-8 text") from None
        # The header may promise more than is stored. The record after the last one has the truth.
        counts = [len(self.words)]
        if counts[0] != room[0]:
            raise self._damaged()
        for n in range(1, order):
            counts.append(int(self._children(n, counts[-1], 1)[0]))
            if counts[n] > room[n]:
                raise self._damaged()
        self.counts = tuple(counts)

    def chunks(self, n: int) -> Iterator[Chunk]:
        if modification(self._path) != self._modification:
            raise ModelError(f"{self._path} has changed since it was opened")
        for chunk in self._unigram_chunks() if n == 1 else self._packed_chunks(n):
            if not np.isfinite(chunk.log_probabilities + chunk.backoffs).all():
                raise self._damaged()
            yield chunk

    def _unigram_chunks(self) -> Iterator[Chunk]:
        for first, ids in self._paths(1):
            records = self._unigram_records(first, len(ids))
            backoffs = records["backoff"] * _NATS if self.order > 1 else np.zeros(len(ids), "f4")
            yield Chunk(ids, records["probability"] * _NATS, backoffs)

    def _packed_chunks(self, n: int) -> Iterator[Chunk]:
        level = self._levels[n]
        tables = self._read(level.tables, "<f4", (1 + (n < self.order)) << _CODE_BITS) * _NATS
        for first, ids in self._paths(n):
            records = self._records(n, first, len(ids))
            codes = records.field(self._word_bits, level.backoff_bits + _CODE_BITS)
            backoffs = np.zeros(len(ids), np.float32)
            if level.backoff_bits:
                backoffs = tables[1 << _CODE_BITS :].take(codes.astype(np.uint16))
            yield Chunk(ids, tables.take(codes >> level.backoff_bits), backoffs)

    def _paths(self, n: int) -> Iterator[tuple[int, NDArray[np.int32]]]:
        """The words of consecutive records of order `n`, after the place of the first."""
        if n == 1:
            for first in range(0, self.counts[0], CHUNK_SIZE):
                last = min(first + CHUNK_SIZE, self.counts[0])
                yield first, np.arange(first, last, dtype=np.int32)[:, None]
            return
        for place, parents in self._paths(n - 1):
            bounds = self._children(n - 1, place, len(parents) + 1).astype(np.intp)
            unordered = (bounds[1:] < bounds[:-1]).any() or (place == 0 and bounds[0] != 0)
            if unordered or bounds[-1] > self.counts[n - 1]:
                raise self._damaged()
            for first in range(bounds[0], bounds[-1], CHUNK_SIZE):
                last = min(first + CHUNK_SIZE, int(bounds[-1]))
                oldest = self._records(n, first, last - first).field(0, self._word_bits)
                if oldest.max() >= self.counts[0]:
                    raise self._damaged()
                ids = np.empty((last - first, n), np.int32)
                ids[:, 0] = oldest
                ids[:, 1:] = parents.repeat(np.diff(bounds.clip(first, last)), axis=0)
                yield first, ids

    def _children(self, n: int, first: int, size: int) -> NDArray[np.uint32]:
        if n == 1:
            return self._unigram_records(first, size)["children"]
        bits = self._levels[n].children_bits
        return self._records(n, first, size).field(self._width(n) - bits, bits)

    def _unigram_records(self, first: int, size: int) -> NDArray[Any]:
        return self._read(self._unigrams + first * _UNIGRAM.itemsize, _UNIGRAM, size)

    def _records(self, n: int, first: int, size: int) -> _Records:
        width = self._width(n)
        byte, bit = divmod(first * width, 8)
        data = self._read(self._levels[n].records + byte, np.uint8, (bit + size * width) // 8 + 8)
        return _Records(data, bit, width, size)

    def _width(self, n: int) -> int:
        level = self._levels[n]
        return self._word_bits + level.backoff_bits + _CODE_BITS + level.children_bits

    def _read(self, offset: int, dtype: DTypeLike, count: int) -> NDArray[Any]:
        size = count * np.dtype(dtype).itemsize
        if offset + size > self._path.stat().st_size:
            raise self._damaged()
        with self._path.open("rb", buffering=0) as file:
            file.seek(offset)
            return np.frombuffer(file.read(size), dtype)

    def _damaged(self) -> ModelError:
        return ModelError(f"{self._path}: the binary language model is truncated or damaged")
