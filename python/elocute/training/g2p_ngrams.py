"""Estimate a pruned Kneser-Ney n-gram over graphone numbers, as the trie that the search reads."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from elocute.lexicon.g2p import Ngrams
from elocute.training import kneser_ney

_ORDER = 7
_DISCOUNTS = np.array([0, 0.9, 1.5, 2.0])  # for counts of 0, 1, 2 and more
_MAX_NGRAMS = 700_000
_UNITS_PER_NAT = 10


def estimate(words: Sequence[Sequence[int]], max_ngrams: int = _MAX_NGRAMS) -> Ngrams:
    """Model words made of the graphones 1 to N, each of which occurs. 0 is the word boundary."""
    stream = np.fromiter(chain([0], *((*word, 0) for word in words)), np.int32)
    trie = kneser_ney.count(stream, int(stream.max()) + 1, _ORDER)
    probability = kneser_ney.smooth(trie, _DISCOUNTS)
    kept = kneser_ney.prune(trie, probability, max_ngrams)
    parent, nodes = trie.parent[kept], len(probability)
    shorter = probability[trie.suffix[kept]]
    backoff = kneser_ney.backoff_weights(parent, probability[kept], shorter, nodes)
    kept = np.append(0, kept)
    return Ngrams(
        graphone=trie.symbol[kept].astype(np.uint16),
        children=np.bincount(parent, minlength=nodes)[kept].astype(np.uint16),
        cost=_cost(probability[kept]),
        backoff=_cost(backoff[kept]),
    )


def _cost(probability: NDArray[np.floating]) -> NDArray[np.uint8]:
    return np.array(np.rint(-_UNITS_PER_NAT * np.log(probability)).clip(0, 255), np.uint8)
