"""Estimate Gaussian mixtures and transitions from sums, and split the mixtures."""

import numpy as np

from elocute.models.parameters import VARIANCE_FLOOR, Doubles, Floats, Mixtures

# In frames: how firmly a Gaussian keeps its mean, and how much its variance borrows from the other
# Gaussians of its senone. These keep a mixture sound when it has little data.
_MEAN_PRIOR, _VARIANCE_PRIOR = 1.0, 20.0
_WEIGHT_PRIOR, _STATE_PRIOR = 1.0, 5.0
_NARROWEST = 0.01  # of the variance of all frames
_SPLIT = 0.2  # standard deviations
_STAY_RANGE = 0.05, 0.95


def moments_of(sums: Doubles) -> tuple[Doubles, Doubles]:
    """The mean and variance, from the sums of 1, x and x² along the last axis."""
    mean, square = np.split(sums[..., 1:] / np.maximum(sums[..., :1], 1e-30), 2, axis=-1)
    return mean, np.maximum(square - mean**2, VARIANCE_FLOOR)


def variance_floor(sums: Doubles) -> Doubles:
    """The least variance of each feature, from [states, sums] that cover the corpus."""
    return np.maximum(_NARROWEST * moments_of(sums.sum(axis=0))[1], VARIANCE_FLOOR)


def single_gaussians(sums: Doubles, priors: Doubles) -> Mixtures:
    """One Gaussian per row of sums, drawn slightly towards the one that `priors` would give."""
    means, variances = moments_of(sums + _STATE_PRIOR * priors / priors[..., :1])
    variances = np.maximum(variances, variance_floor(priors))
    return Mixtures.continuous(means[:, None], variances[:, None], np.ones((len(means), 1)))


def reestimate(mixtures: Mixtures, counts: Doubles, moments: Doubles) -> Mixtures:
    """Baum-Welch's update of a continuous model. A senone with no frames keeps its Gaussians."""
    (old_means,), (old_variances,) = map(mixtures.streams, (mixtures.means, mixtures.variances))
    frames = counts[:, 0, :, None]
    first, second = np.split(moments, 2, axis=2)
    means = (first + _MEAN_PRIOR * old_means) / (frames + _MEAN_PRIOR)
    scatter = second - means * (2 * first - frames * means)
    usual = (scatter + _MEAN_PRIOR * old_variances).sum(axis=1, keepdims=True)
    usual /= (frames + _MEAN_PRIOR).sum(axis=1, keepdims=True)
    variances = (scatter + _VARIANCE_PRIOR * usual) / (frames + _VARIANCE_PRIOR)
    floor = variance_floor(np.hstack([frames.sum(axis=1), moments.sum(axis=1)]))
    weights = counts[:, 0] + _WEIGHT_PRIOR
    return Mixtures.continuous(
        means, np.maximum(variances, floor), weights / weights.sum(axis=1, keepdims=True)
    )


def split(mixtures: Mixtures, gaussians: int) -> Mixtures:
    """Halve each senone's heaviest Gaussians until it has this many: at most twice as many."""
    (means,), (variances,) = map(mixtures.streams, (mixtures.means, mixtures.variances))
    weights = mixtures.weights[:, 0].astype(np.float64)
    heaviest = np.argsort(-weights, axis=1, kind="stable")[:, : gaussians - mixtures.gaussians]
    chosen = np.arange(len(weights))[:, None], heaviest
    signs = np.random.default_rng(gaussians).choice([-_SPLIT, _SPLIT], means[chosen].shape)
    shift = signs * np.sqrt(variances[chosen])
    weights[chosen] /= 2
    means[chosen] -= shift
    return Mixtures.continuous(
        np.hstack([means, means[chosen] + 2 * shift]),
        np.hstack([variances, variances[chosen]]),
        np.hstack([weights, weights[chosen]]),
    )


def doublings(gaussians: int) -> list[int]:
    """The sizes that a mixture goes through: 1, 2, 4 and so on, up to this one."""
    return [min(2**power, gaussians) for power in range((gaussians - 1).bit_length() + 1)]


def transitions(stay: Doubles) -> Floats:
    """Left-to-right matrices, from each state's probability of looping: [phones, states]."""
    stay, each = stay.clip(*_STAY_RANGE), np.arange(stay.shape[1])
    matrices = np.zeros((*stay.shape, len(each) + 1), np.float32)
    matrices[:, each, each], matrices[:, each, each + 1] = stay, 1 - stay
    return matrices
