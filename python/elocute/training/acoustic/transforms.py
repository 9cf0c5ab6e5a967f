"""Move a model's Gaussians towards new speakers, by MLLR and by MAP."""

from dataclasses import replace

import numpy as np

from elocute.cancellation import checkpoint
from elocute.models.parameters import WEIGHT_FLOOR, Doubles, Mixtures, Parameters
from elocute.training.acoustic.statistics import MixtureSums

# In frames: how much data it takes to move halfway from the model to what the data alone says.
_CLASS_PRIOR, _PHONE_PRIOR = 200.0, 300.0
_MEAN_PRIOR, _VARIANCE_PRIOR, _WEIGHT_PRIOR = 10.0, 50.0, 30.0
_RIDGE = 1e-6


def mllr(parameters: Parameters, sums: MixtureSums) -> Mixtures:
    """Maximum likelihood linear regression: Gaussians move together, heard or not.

    Speech and silence each get an affine map of the means and a scale of the variances. Each
    phone then gets a further one, as far as its data allows.
    """
    topology, mixtures = parameters.topology, parameters.mixtures
    phone = np.zeros(len(mixtures.means), int)
    phone[mixtures.codebook_of_senone] = topology.base_state // topology.states
    filler = np.array(topology.filler)[phone]
    classes = [(filler == kind, _CLASS_PRIOR) for kind in np.unique(filler)]
    classes += [(phone == one, _PHONE_PRIOR) for one in np.unique(phone)]
    streams = _streams(mixtures, sums)
    for means, variances, *moments in streams:
        for members, prior in classes:
            checkpoint()
            flat = (x[members].reshape(-1, x.shape[2]) for x in (means, variances, *moments))
            shifts, scale = _regress(*flat, prior=prior)
            means[members] += shifts.reshape(-1, *means.shape[1:])
            variances[members] *= scale
    return mixtures.with_streams([s[0] for s in streams], [s[1] for s in streams])


def maximum_a_posteriori(mixtures: Mixtures, sums: MixtureSums) -> Mixtures:
    """Each Gaussian and each senone's weights move by themselves, as far as they were heard."""
    new_means, new_variances = [], []
    for means, variances, frames, first, second in _streams(mixtures, sums):
        moved = (first + _MEAN_PRIOR * means) / (frames + _MEAN_PRIOR)
        scatter = _scatter(moved, frames, first, second) + _MEAN_PRIOR * (moved - means) ** 2
        new_means.append(moved)
        new_variances.append((scatter + _VARIANCE_PRIOR * variances) / (frames + _VARIANCE_PRIOR))
    weights = sums.counts + _WEIGHT_PRIOR * mixtures.weights
    weights = np.maximum(weights / weights.sum(axis=2, keepdims=True), WEIGHT_FLOOR)
    return replace(
        mixtures.with_streams(new_means, new_variances), weights=weights.astype(np.float32)
    )


def _streams(mixtures: Mixtures, sums: MixtureSums) -> list[tuple[Doubles, ...]]:
    """Per stream: means, variances, and the sums of 1, x and x², as [codebooks, gaussians, _]."""
    frames = np.zeros((len(mixtures.means), *sums.counts.shape[1:]))
    np.add.at(frames, mixtures.codebook_of_senone, sums.counts)
    moments = np.split(sums.moments, np.cumsum(np.repeat(mixtures.stream_widths, 2))[:-1], axis=2)
    pairs = zip(mixtures.streams(mixtures.means), mixtures.streams(mixtures.variances), strict=True)
    return [
        (*pair, frames[:, i, :, None], *moments[2 * i : 2 * i + 2]) for i, pair in enumerate(pairs)
    ]


def _scatter(means: Doubles, frames: Doubles, first: Doubles, second: Doubles) -> Doubles:
    return np.maximum(second - means * (2 * first - frames * means), 0)


def _regress(
    means: Doubles,
    variances: Doubles,
    frames: Doubles,
    first: Doubles,
    second: Doubles,
    *,
    prior: float,
) -> tuple[Doubles, Doubles]:
    """One class's shifts [gaussians, width], affine in the means, and its variances' scale.

    The prior is that many frames, spread over the Gaussians, that ask for no change.
    """
    inputs = np.column_stack([np.ones(len(means)), means - means.mean(axis=0)])
    # A Gaussian that training left unused has a tiny variance, and must not pin the map.
    precisions = 1 / np.maximum(variances, 0.01 * np.median(variances, axis=0))
    weights = (frames + prior / len(means)) * precisions
    normal = np.array([(inputs.T * column) @ inputs for column in weights.T])
    normal += _RIDGE * normal.max(axis=(1, 2), keepdims=True) * np.eye(inputs.shape[1])
    targets = ((first - frames * means) * precisions).T @ inputs
    shifts = inputs @ np.linalg.solve(normal, targets[..., None])[..., 0].T
    spread = (_scatter(means + shifts, frames, first, second) * precisions).sum(axis=0)
    return shifts, (spread + prior) / (frames.sum() + prior)
