"""Share out each word's phones among its letters, by expectation maximisation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.lexicon.g2p import Graphone

Entry: TypeAlias = tuple[str, tuple[str, ...]]
# [letters, phones taken, phones before, words]: the graphone on each arc, for words of one shape
_Arcs: TypeAlias = NDArray[np.intp]

MAX_PHONES_PER_LETTER = 2
MAX_LETTERS = 64  # keeps products of probabilities within float64
_SIZES = range(MAX_PHONES_PER_LETTER + 1)
_ITERATIONS = 10
_FLOOR = 1e-4  # of an expected count, so that every entry keeps a path


def align(entries: Iterable[Entry]) -> list[list[Graphone]]:
    """Each entry as one graphone per letter, in no set order. Those over a limit are left out."""
    by_shape: defaultdict[tuple[int, int], list[Entry]] = defaultdict(list)
    for word, phones in entries:
        if len(word) <= MAX_LETTERS and 0 < len(phones) <= MAX_PHONES_PER_LETTER * len(word):
            by_shape[len(word), len(phones)].append((word, phones))
    if not by_shape:
        return []
    groups = list(by_shape.values())
    lattices, graphones = _lattices(groups)
    weights = np.ones(graphones)
    for _ in range(_ITERATIONS):
        counts = sum((_expected_counts(arcs, weights) for arcs in lattices), np.zeros(graphones))
        weights = (counts + _FLOOR) / counts.max()
    # Whole numbers tie exactly, so the same half of a doubled letter is always the silent one.
    costs = np.rint(-1000 * np.log(weights))
    return [
        [Graphone(letter, phones[a:b]) for letter, (a, b) in zip(word, pairwise(cuts), strict=True)]
        for group, arcs in zip(groups, lattices, strict=True)
        for (word, phones), cuts in zip(group, _best_cuts(costs[arcs]), strict=True)
    ]


def _lattices(groups: Sequence[Sequence[Entry]]) -> tuple[list[_Arcs], int]:
    """The arcs of each group, and how many graphones they number."""
    phone_set = sorted({phone for group in groups for _, phones in group for phone in phones})
    number = {phone: index for index, phone in enumerate(phone_set, start=1)}
    codes = []
    for group in groups:
        letters = np.array([[ord(letter) for letter in word] for word, _ in group]).T
        phones = np.array([[number[phone] for phone in phones] for _, phones in group]).T
        code = np.zeros((len(_SIZES), len(phones) + 1, len(group)), np.int64)
        for size in _SIZES[1:]:
            code[size, :-size] = code[size - 1, :-size] * (len(number) + 1) + phones[size - 1 :]
        codes.append(letters[:, None, None] * (len(number) + 1) ** MAX_PHONES_PER_LETTER + code)
    known = np.unique(np.concatenate([np.unique(code) for code in codes]))
    return [np.searchsorted(known, code) for code in codes], len(known)


def _expected_counts(arcs: _Arcs, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Forward-backward: how often each graphone is used."""
    letters, _, places, words = arcs.shape
    weight = weights[arcs]
    forward, backward = np.zeros((2, letters + 1, places, words))
    forward[0, 0] = backward[-1, -1] = 1
    for letter in range(letters):
        for size in _SIZES:
            arriving = forward[letter] * weight[letter, size]
            forward[letter + 1, size:] += arriving[: places - size]
    posterior = np.zeros(arcs.shape)
    for letter in reversed(range(letters)):
        for size in _SIZES:
            onward = weight[letter, size, : places - size] * backward[letter + 1, size:]
            posterior[letter, size, : places - size] = onward
        backward[letter] = posterior[letter].sum(axis=0)
    posterior *= forward[:-1, None]
    posterior /= np.maximum(forward[-1, -1], np.finfo(float).tiny)
    return np.bincount(arcs.ravel(), posterior.ravel(), len(weights)).astype(float)


def _best_cuts(cost: NDArray[np.float64]) -> list[list[int]]:
    """Viterbi: for each word, how many phones lie before each letter, and then all of them."""
    letters, _, places, words = cost.shape
    best = np.full((places, words), np.inf)
    best[0] = 0
    taken = []
    for letter in range(letters):
        arriving = np.full(cost.shape[1:], np.inf)
        for size in _SIZES:
            arriving[size, size:] = (best + cost[letter, size])[: places - size]
        best = arriving.min(axis=0)
        taken.append(arriving.argmin(axis=0))
    cuts = [np.full(words, places - 1)]
    for sizes in reversed(taken):
        cuts.append(cuts[-1] - sizes[cuts[-1], np.arange(words)])
    return list(np.transpose(cuts[::-1]).tolist())
