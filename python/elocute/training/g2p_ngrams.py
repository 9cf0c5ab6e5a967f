"""Estimate a pruned Kneser-Ney n-gram over graphone numbers, as the trie that the search reads."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.lexicon.g2p import Ngrams

_ORDER = 7
_DISCOUNTS = np.array([0, 0.9, 1.5, 2.0])  # for counts of 0, 1, 2 and more
_MAX_NGRAMS = 700_000
_UNITS_PER_NAT = 10


class _Trie(NamedTuple):
    """Every n-gram seen, in the order of `Ngrams`."""

    graphone: NDArray[np.intp]
    parent: NDArray[np.intp]  # the node without the newest graphone
    suffix: NDArray[np.intp]  # the node without the oldest
    seen: NDArray[np.intp]
    levels: list[slice]  # the unigrams, the bigrams, ...


def estimate(words: Sequence[Sequence[int]], max_ngrams: int = _MAX_NGRAMS) -> Ngrams:
    """Model words made of the graphones 1 to N, each of which occurs. 0 is the word boundary."""
    trie = _count(words)
    probability = _smooth(trie)
    kept = _prune(trie, probability, max_ngrams)
    parent, nodes = trie.parent[kept], len(probability)
    # What the kept children leave over goes to the graphones that the shorter context predicts.
    left, left_below = (
        np.maximum(1 - np.bincount(parent, probability[children], nodes), 1e-12)
        for children in (kept, trie.suffix[kept])
    )
    kept = np.append(0, kept)
    return Ngrams(
        graphone=trie.graphone[kept].astype(np.uint16),
        children=np.bincount(parent, minlength=nodes)[kept].astype(np.uint16),
        cost=_cost(probability[kept]),
        backoff=_cost((left / left_below)[kept]),
    )


def _count(words: Sequence[Sequence[int]]) -> _Trie:
    stream = np.fromiter(chain.from_iterable((0, *word, 0) for word in words), np.intp)
    place = np.fromiter(chain.from_iterable(range(len(word) + 2) for word in words), np.intp)
    graphones = stream.max() + 1
    node = np.zeros_like(stream)  # of the longest n-gram so far that ends at each place
    columns, levels = [np.zeros((4, 1), np.intp)], []
    nodes = 1
    for history in range(_ORDER):
        ends = np.flatnonzero(place >= history)
        keys, first, inverse, seen = np.unique_all(node[ends - 1] * graphones + stream[ends])
        columns.append(np.stack([keys % graphones, keys // graphones, node[ends[first]], seen]))
        node[ends] = nodes + inverse
        levels.append(slice(nodes, nodes + len(keys)))
        nodes += len(keys)
    graphone, parent, suffix, seen = np.concatenate(columns, axis=1)
    return _Trie(graphone, parent, suffix, seen, levels)


def _smooth(trie: _Trie) -> NDArray[np.float64]:
    """The interpolated probability of each node's graphone after its parent."""
    nodes = len(trie.seen)
    extensions = np.bincount(trie.suffix, minlength=nodes)
    counts = np.where(extensions > 0, extensions, trie.seen)
    discounts = _DISCOUNTS[np.minimum(counts, len(_DISCOUNTS) - 1)]
    total = np.bincount(trie.parent[1:], counts[1:], nodes)
    spare = np.bincount(trie.parent[1:], discounts[1:], nodes)
    probability = np.full(nodes, 1 / (trie.graphone.max() + 1))
    for level in trie.levels:
        parent = trie.parent[level]
        shared = spare[parent] * probability[trie.suffix[level]]
        probability[level] = (counts[level] - discounts[level] + shared) / total[parent]
    return probability


def _prune(trie: _Trie, probability: NDArray[np.float64], max_ngrams: int) -> NDArray[np.intp]:
    """All unigrams, and the n-grams that add most likelihood with the nodes that they rest on."""
    gain = trie.seen * np.log(probability / probability[trie.suffix])
    for level in reversed(trie.levels):
        np.maximum.at(gain, trie.parent[level], gain[level].copy())
        np.maximum.at(gain, trie.suffix[level], gain[level].copy())
    gain[trie.levels[0]] = np.inf
    # A stable sort ranks a node after its parent and its suffix even when their gains are equal.
    ranked = 1 + np.argsort(-gain[1:], kind="stable")
    return np.sort(ranked[: max(max_ngrams, trie.levels[0].stop - 1)])


def _cost(probability: NDArray[np.floating]) -> NDArray[np.uint8]:
    return np.array(np.rint(-_UNITS_PER_NAT * np.log(probability)).clip(0, 255), np.uint8)
