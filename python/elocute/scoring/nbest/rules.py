"""Fuse the measures' posteriors into a word's, and words' scores into a sentence's."""

from collections.abc import Callable, Sequence
from statistics import fmean, multimode
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

LEVELS = np.arange(1, 6)


def _votes(posteriors: Floats) -> Floats:
    """Each measure votes for its likeliest level. The mean posterior only breaks ties."""
    votes = posteriors.argmax(axis=2, keepdims=True) == LEVELS - 1
    return np.asarray(votes.sum(axis=1) + 1e-6 * posteriors.mean(axis=1))


FUSIONS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda posteriors: posteriors.mean(axis=1),
    "majority": _votes,
    "product": lambda posteriors: posteriors.prod(axis=1),
    "min": lambda posteriors: posteriors.min(axis=1),
    "max": lambda posteriors: posteriors.max(axis=1),
}


def fuse(posteriors: Floats, fusion: str) -> Floats:
    """[words, measures, levels] to one posterior per word: [words, levels]."""
    support = FUSIONS[fusion](posteriors)
    return np.asarray(support / support.sum(axis=1, keepdims=True))


def _mode(scores: Sequence[int], levels: Sequence[int]) -> tuple[float, float]:
    """The commonest level, the lowest in a tie, and the mean score of the words at it."""
    level = min(multimode(levels))
    return fmean(s for s, own in zip(scores, levels, strict=True) if own == level), level


# From the words' scores and levels to the sentence's score and level.
SENTENCE_RULES: dict[str, Callable[[Sequence[int], Sequence[int]], tuple[float, float]]] = {
    "mean": lambda scores, levels: (fmean(scores), fmean(levels)),
    "min": lambda scores, levels: (min(scores), min(levels)),
    "mode": _mode,
}
