"""Estimate the probability that a recognised word is right."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.logistic import sigmoid
from elocute.models import store

KIND, FILE = "word confidence", "confidence.npz"

Floats = NDArray[np.float64]


class Found(NamedTuple):
    """A word on the best path, over frames [start, end). See `engine/search/decoder.h`."""

    word: int
    start: int
    end: int
    score: float
    lead: float


class Yardstick(NamedTuple):
    """Per frame: the best score of any phone, and how much of that only speech can explain."""

    best: NDArray[np.float32]
    spoken: NDArray[np.float32]

    @classmethod
    def of(cls, background: NDArray[np.float32], speech: NDArray[np.float32]) -> "Yardstick":
        """From `BackgroundScorer.best` and `Observation.speech`."""
        return cls(background[0].copy(), (background[0] - background[1]) * speech)


def measures(found: Sequence[Found], yardstick: Yardstick) -> Floats:
    """[words, 4]: fit against free phones, lead over rivals, speech left out nearby, and length."""
    best, spoken = np.zeros((2, len(yardstick.best) + 1))
    np.cumsum(yardstick.best, dtype=float, out=best[1:])
    np.cumsum(yardstick.spoken, dtype=float, out=spoken[1:])
    ends = [0, *(word.end for word in found)]
    starts = [*(word.start for word in found), len(yardstick.best)]
    gaps = (spoken[starts] - spoken[ends]).tolist()
    rows = [
        (
            min(max((score - best[end] + best[start]) / (end - start), -8), 2),
            min(max(lead, -20), 30),
            min((gaps[i] + gaps[i + 1]) / (end - start), 3),
            min(end - start, 80) ** 0.5,
        )
        for i, (_, start, end, score, lead) in enumerate(found)
    ]
    return np.array(rows).reshape(-1, 4)


def confidences(measured: Floats, closed: bool) -> list[float]:
    """A `closed` language, a list or a grammar, may not hold what was said at all."""
    weights = _weights()["closed" if closed else "open"]
    probabilities: list[float] = sigmoid(measured @ weights[1:] + weights[0]).round(3).tolist()
    return probabilities


@cache
def _weights() -> dict[str, Floats]:
    return store.load(store.SHIPPED / FILE, KIND).arrays
