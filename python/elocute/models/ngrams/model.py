"""What every n-gram model offers, wherever its n-grams are kept."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

START, END = "<s>", "</s>"
CHUNK_SIZE = 1 << 15


class Chunk(NamedTuple):
    """Some n-grams of one order. Each array is contiguous."""

    ids: NDArray[np.int32]  # [k, n], places in `words`, oldest first
    log_probabilities: NDArray[np.float32]  # [k], natural log
    backoffs: NDArray[np.float32]  # [k], natural log; 0 at the highest order


class NGrams(ABC):
    """An immutable back-off model. A pruned one may lack an n-gram's prefix or suffix."""

    words: Sequence[str]
    counts: tuple[int, ...]  # of unigrams, bigrams, ...

    @property
    def order(self) -> int:
        return len(self.counts)

    @abstractmethod
    def chunks(self, n: int) -> Iterator[Chunk]:
        """All n-grams of `n` words, in pieces. Only unigrams have a set order: as `words`."""


class NGramTables(NGrams):
    """A model held in memory, with one table per order."""

    def __init__(self, words: Sequence[str], tables: Sequence[Chunk]) -> None:
        self.words = words
        self.counts = tuple(len(table.ids) for table in tables)
        self._tables = tables

    def chunks(self, n: int) -> Iterator[Chunk]:
        ids, log_probabilities, backoffs = self._tables[n - 1]
        for first in range(0, len(ids), CHUNK_SIZE):
            piece = slice(first, first + CHUNK_SIZE)
            yield Chunk(ids[piece], log_probabilities[piece], backoffs[piece])
