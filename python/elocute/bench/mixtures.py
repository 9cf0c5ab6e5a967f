"""A random continuous model, and the ways to score all its states on [frames, features]."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.bench.race import Clip, Driver

Floats: TypeAlias = NDArray[np.float32]

STATES, GAUSSIANS, FEATURES = 4000, 16, 39
_TERMS = 2 * FEATURES + 1  # x, x squared and 1
_FLOP_PER_FRAME = 2 * _TERMS * STATES * GAUSSIANS
CEILING = "matrix product"  # the entrant that is a yardstick, not a peer
_PIECE = 160_000  # densities that NumPy holds at a time, to stay in the second-level cache
_SIDE = 1024  # of the square matrix that shows the core's rate


class Model(NamedTuple):
    weights: Floats  # [states, gaussians]
    means: Floats  # [states, gaussians, features]
    variances: Floats


def random_model() -> Model:
    """The same each time, for features of mean 0 and variance 1."""
    random, shape = np.random.default_rng(0), (STATES, GAUSSIANS, FEATURES)
    weights = 0.5 + random.random(shape[:2], np.float32)
    means = 0.5 * random.standard_normal(shape, np.float32)
    variances = 0.5 + random.random(shape, np.float32)
    return Model(weights / weights.sum(axis=1, keepdims=True), means, variances)


def gigaflops(times_real_time: float) -> float:
    """A second has 100 frames, and only the multiply-adds of the Gaussians count."""
    return times_real_time * 100 * _FLOP_PER_FRAME / 1e9


def by_formula(model: Model, frame: Floats) -> NDArray[np.float64]:
    """One frame's log likelihoods, in double precision."""
    distances = (frame.astype(float) - model.means) ** 2 / model.variances
    densities = -0.5 * (distances + np.log(2 * np.pi * model.variances.astype(float))).sum(axis=2)
    scores: NDArray[np.float64] = np.logaddexp.reduce(densities + np.log(model.weights), axis=1)
    return scores


class OwnLikelihoods(Driver):
    def __init__(self) -> None:
        from elocute import _engine, simd

        simd.apply_setting()
        weights, means, variances = random_model()
        self._engine = _engine
        self._model = _engine.MixtureModel(
            [FEATURES], means, variances, weights[:, None], np.arange(STATES), quantise=True
        )

    def __call__(self, clip: Clip) -> Floats:
        scorer = self._engine.MixtureScorer(self._model, self._engine.Frames(clip.values.T))
        return scorer.score_all(STATES).array.T


class NumpyLikelihoods(Driver):
    """One matrix product for each few states, and the log-sum in place, with time along rows."""

    def __init__(self) -> None:
        weights, means, variances = random_model()
        spread = (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=2)
        constants = np.log(weights) - 0.5 * spread
        self._terms = np.dstack([means / variances, -0.5 / variances, constants])

    def __call__(self, clip: Clip) -> Floats:
        features, frames = clip.values.T, len(clip.values)
        moments = np.vstack([features, features**2, np.ones(frames, np.float32)])
        scores = np.empty((STATES, frames), np.float32)
        step = max(_PIECE // (GAUSSIANS * frames), 1)
        buffer = np.empty((step * GAUSSIANS, frames), np.float32)
        for first in range(0, STATES, step):
            terms = self._terms[first : first + step].reshape(-1, _TERMS)
            product = np.matmul(terms, moments, out=buffer[: len(terms)])
            densities = product.reshape(-1, GAUSSIANS, frames)
            peaks = densities.max(axis=1)
            densities -= peaks[:, None]
            np.exp(densities, out=densities)
            scores[first : first + step] = peaks + np.log(densities.sum(axis=1))
        return scores.T


class MatrixProduct(Driver):
    """As many operations as the clip's Gaussians count for, in one large single-precision product.

    So its time over a scorer's is the share of the core's rate that the scorer reaches.
    """

    def __init__(self) -> None:
        self._square = np.random.default_rng(0).random((_SIDE, _SIDE), np.float32)
        self._tall = self._product = self._square[:0]

    def __call__(self, clip: Clip) -> None:
        rows = round(len(clip.values) * _FLOP_PER_FRAME / (2 * _SIDE**2))
        if rows > len(self._tall):  # only while it warms up
            self._tall = np.resize(self._square, (rows, _SIDE))
            self._product = np.empty_like(self._tall)
        np.matmul(self._tall[:rows], self._square, out=self._product[:rows])
