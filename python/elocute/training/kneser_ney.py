"""Count, smooth and prune n-grams over numbered symbols, be they words or graphones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.cancellation import checkpoint

BOUNDARY = 0  # the symbol that opens and closes each sequence
_PLAIN_DISCOUNTS = np.array([0, 0.5, 1.0, 1.5])


class Trie(NamedTuple):
    """Every n-gram seen: the root, then the nodes by depth, parent and symbol."""

    symbol: NDArray[np.int32]
    parent: NDArray[np.int32]  # the node without the newest symbol
    suffix: NDArray[np.int32]  # the node without the oldest
    seen: NDArray[np.int32]
    levels: list[slice]  # the unigrams, the bigrams, ...


def count(stream: NDArray[np.int32], symbols: int, order: int) -> Trie:
    """`stream` has a boundary before, between and after sequences. Each symbol gets a unigram."""
    top = np.zeros((4, 1 + symbols), np.int32)  # the root and the unigrams
    top[0, 1:], top[3, 1:] = np.arange(symbols), np.bincount(stream[1:], minlength=symbols)
    columns = [top]
    levels = [slice(1, symbols + 1)]
    node = stream + 1  # of the longest n-gram so far that ends at each place
    ends = np.arange(1, len(stream), dtype=np.int32)
    for _ in range(1, order):
        checkpoint()
        keys, inverse, seen = np.unique(
            node[ends - 1] * np.int64(symbols) + stream[ends],
            return_inverse=True,
            return_counts=True,
        )
        suffix = np.empty(len(keys), np.int32)
        suffix[inverse] = node[ends]
        columns.append(np.stack([keys % symbols, keys // symbols, suffix, seen], dtype=np.int32))
        node[ends] = levels[-1].stop + inverse
        levels.append(slice(levels[-1].stop, levels[-1].stop + len(keys)))
        ends = ends[stream[ends] != BOUNDARY] + 1
    symbol, parent, suffix, times = np.concatenate(columns, axis=1)
    return Trie(symbol, parent, suffix, times, levels)


def smooth(trie: Trie, discounts: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
    """The interpolated Kneser-Ney probability of each node's symbol after its parent.

    `discounts` are for counts of 0, 1, 2 and more. By default each order estimates its own.
    """
    nodes = len(trie.seen)
    extensions = np.bincount(trie.suffix, minlength=nodes)
    probability = np.full(nodes, 1 / (trie.levels[0].stop - 1))
    for level in trie.levels:
        counts = np.where(extensions[level] > 0, extensions[level], trie.seen[level])
        taken = (_discounts(counts) if discounts is None else discounts)[np.minimum(counts, 3)]
        parent = trie.parent[level]
        shared = np.bincount(parent, taken)[parent] * probability[trie.suffix[level]]
        probability[level] = (counts - taken + shared) / np.bincount(parent, counts)[parent]
    return probability


def _discounts(counts: NDArray[np.integer]) -> NDArray[np.float64]:
    """Chen and Goodman's estimates, unless the text is too small or repetitive to give them."""
    times = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if not times.all():
        return _PLAIN_DISCOUNTS
    sizes = np.arange(1, 4)
    found = sizes - (sizes + 1) * times[0] / (times[0] + 2 * times[1]) * times[1:] / times[:-1]
    return np.append(0, found) if (found > 0).all() else _PLAIN_DISCOUNTS


def prune(trie: Trie, probability: NDArray[np.float64], max_ngrams: int) -> NDArray[np.intp]:
    """All unigrams, and the n-grams that add most likelihood with the nodes that they rest on."""
    if max_ngrams >= len(probability) - 1:
        return np.arange(1, len(probability))
    gain = trie.seen * np.log(probability / probability[trie.suffix])
    for level in reversed(trie.levels):
        np.maximum.at(gain, trie.parent[level], gain[level].copy())
        np.maximum.at(gain, trie.suffix[level], gain[level].copy())
    gain[trie.levels[0]] = np.inf
    # A stable sort ranks a node after its parent and its suffix even when their gains are equal.
    ranked = 1 + np.argsort(-gain[1:], kind="stable")
    return np.sort(ranked[: max(max_ngrams, trie.levels[0].stop - 1)])


def backoff_weights(
    context: NDArray[np.integer],
    probability: NDArray[np.floating],
    shorter: NDArray[np.floating],
    contexts: int,
) -> NDArray[np.float64]:
    """The weight that makes each context's probabilities sum to 1.

    The arrays give each n-gram's context, its probability, and that without its oldest symbol.
    """
    left, left_below = (
        np.maximum(1 - np.bincount(context, values, contexts), 1e-12)
        for values in (probability, shorter)
    )
    return left / left_below
