"""Look up the probabilities of many n-grams at once."""

import math
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.cancellation import checkpoint
from elocute.files import StrPath
from elocute.models.ngrams import END, START, Chunk, NGrams, read_ngrams
from elocute.training.kneser_ney import BOUNDARY
from elocute.training.language.corpus import Corpus

Model: TypeAlias = NGrams | StrPath | None  # None is the default English model
Ids: TypeAlias = NDArray[np.int32]

UNKNOWN = "<unk>"
NEVER = np.float32(-99 * math.log(10))  # ARPA's logarithm of zero
ABSENT = -1  # in place of a word or a node
_ROWS = 1 << 18


class Scores(NamedTuple):
    log_probabilities: NDArray[np.float32]  # natural log; minus infinity for an absent word
    lengths: NDArray[np.int8]  # of the n-gram that was found; 0 for an absent word


class Index:
    """A trie of sorted arrays: a node's key is its parent's place times `len(words)` plus its word.

    A node that only leads to longer n-grams has the probability NaN.
    """

    def __init__(self, words: Sequence[str], tables: Sequence[Chunk]) -> None:
        """`tables` go by order. They may repeat an n-gram, or lack its prefix."""
        self.words, self.order = words, len(tables)
        self.numbers = {word: number for number, word in enumerate(words)}
        self.keys: list[NDArray[np.int64]] = []
        self.log_probabilities: list[NDArray[np.float32]] = []
        self.backoffs: list[NDArray[np.float32]] = []
        nodes = np.zeros(sum(len(table.ids) for table in tables), np.int64)
        for depth, table in enumerate(tables):
            checkpoint()
            nodes = nodes * len(words) + np.concatenate([t.ids[:, depth] for t in tables[depth:]])
            keys = np.arange(len(words))
            if depth:
                keys, nodes = np.unique(nodes, return_inverse=True)
            own, nodes = np.split(nodes, [len(table.ids)])
            self.keys.append(keys)
            self.log_probabilities.append(np.full(len(keys), np.nan, np.float32))
            self.backoffs.append(np.zeros(len(keys), np.float32))
            self.log_probabilities[-1][own] = table.log_probabilities
            self.backoffs[-1][own] = table.backoffs

    def table(self, n: int) -> Chunk:
        """Every node of depth `n`, sorted."""
        ids = np.empty((len(self.keys[n - 1]), n), np.int32)
        nodes = np.arange(len(ids))
        for depth in reversed(range(n)):
            nodes, ids[:, depth] = np.divmod(self.keys[depth][nodes], len(self.words))
        return Chunk(ids, self.log_probabilities[n - 1], self.backoffs[n - 1])

    def number(self, words: Iterable[str]) -> Ids:
        """Each word's number, failing that its lower-case form's, or `ABSENT`."""
        get = self.numbers.get
        return np.array([get(word, get(word.lower(), ABSENT)) for word in words], np.int32)

    def score(self, ids: Ids) -> Scores:
        """Score the last word of each row after the others, where `ABSENT` stands for `<unk>`."""
        scores = Scores(np.empty(len(ids), np.float32), np.empty(len(ids), np.int8))
        for first in range(0, len(ids), _ROWS):
            checkpoint()
            rows = slice(first, first + _ROWS)
            scores.log_probabilities[rows], scores.lengths[rows] = self._score(ids[rows])
        return scores

    def score_text(self, corpus: Corpus) -> Scores:
        """Score each word and each sentence's end: the stream but for its first boundary."""
        stream = self.number(corpus.words)[corpus.stream]
        (start,) = self.number([START])
        ids = np.full((len(stream) - 1, self.order), start, np.int32)
        ids[:, -1] = stream[1:]
        opening = corpus.stream[:-1] == BOUNDARY
        if self.order > 1:
            ids[:, -2] = np.where(opening, start, stream[:-1])
        for column in reversed(range(self.order - 2)):
            ids[1:, column] = ids[:-1, column + 1]
            ids[opening, column] = len(self.words)  # nothing comes before <s>
        return self.score(ids)

    def _score(self, ids: Ids) -> Scores:
        word = ids[:, -1]
        context = ids[:, -self.order : -1]
        context = np.where(context == ABSENT, self.numbers.get(UNKNOWN, ABSENT), context)
        found = np.where(word == ABSENT, -np.inf, self.log_probabilities[0][word])
        lengths = (word != ABSENT).astype(np.int8)
        for size in range(1, context.shape[1] + 1):
            rows, nodes = np.arange(len(ids)), np.zeros(len(ids), np.intp)
            for depth in range(size):
                rows, nodes = self._children(depth, rows, nodes, context[rows, depth - size])
            found[rows] += self.backoffs[size - 1][nodes]
            rows, nodes = self._children(size, rows, nodes, word[rows])
            listed = self.log_probabilities[size][nodes]
            real = ~np.isnan(listed)
            found[rows[real]], lengths[rows[real]] = listed[real], size + 1
        return Scores(found, lengths)

    def _children(
        self, depth: int, rows: NDArray[np.intp], parents: NDArray[np.intp], words: Ids
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows whose parent has that word as a child, and those children."""
        there = (words != ABSENT) & (words < len(self.words)) & bool(len(self.keys[depth]))
        rows, wanted = rows[there], parents[there] * len(self.words) + words[there]
        if depth == 0:
            return rows, wanted
        nodes = np.searchsorted(self.keys[depth][:-1], wanted)
        there = self.keys[depth][nodes] == wanted
        return rows[there], nodes[there]


def build_index(model: Model) -> Index:
    """Read a model if need be. Its words go to lower case, unless some differ only in case."""
    ngrams = read_ngrams(model) if isinstance(model, str | os.PathLike | None) else model
    words = [word.lower() for word in ngrams.words]
    if len(set(words)) < len(words):
        words = [w.lower() if w.lower() in (START, END, UNKNOWN) else w for w in ngrams.words]
    tables = [joined(ngrams.chunks(n), n) for n in range(1, ngrams.order + 1)]
    return Index(words, tables)


def joined(chunks: Iterable[Chunk], n: int) -> Chunk:
    """Pieces of order `n` as one."""
    empty = Chunk(np.empty((0, n), np.int32), np.empty(0, np.float32), np.empty(0, np.float32))
    return Chunk(*map(np.concatenate, zip(empty, *chunks, strict=True)))
