"""An acoustic model, read from a Sphinx folder into the engine's immutable objects."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.errors import ModelError
from elocute.models.front_end import FrontEndSettings
from elocute.models.sphinx.definition import Definition, read_definition
from elocute.models.sphinx.parameters import Codebooks, read_codebooks, read_sendump, read_tensor
from elocute.models.sphinx.settings import read_settings
from elocute.models.triphones import build_hmms, without_contexts

# Sphinx's floors, which training relies on: it leaves unused Gaussians with zeros.
_VARIANCE_FLOOR, _WEIGHT_FLOOR = 1e-4, 1e-7


@dataclass(frozen=True, eq=False)
class AcousticModel:
    """Everything that the engine needs to hear one language."""

    name: str
    settings: FrontEndSettings
    phones: tuple[str, ...]
    phone_index: dict[str, int]
    speech_phones: tuple[str, ...]  # without silence and noises
    front_end: _engine.FrontEnd
    mixtures: _engine.MixtureModel
    hmms: _engine.HmmSet
    plain_hmms: _engine.HmmSet  # the same phones, whatever their context
    base_state: list[int]  # per senone: phone * states + state
    # Each context-independent state collapsed to one Gaussian: [phones, states, features].
    state_means: NDArray[np.float64]
    state_variances: NDArray[np.float64]
    typical_speech: _engine.MixtureModel | None  # guides the choice of a warp
    # What training measured, where that is known: the average recording's mean log energies, and
    # per phone its mean log likelihood per frame when rightly recognised, and how often it is.
    prior_mean: tuple[float, ...] = ()
    phone_likelihoods: tuple[float, ...] = ()
    phone_reliabilities: tuple[float, ...] = ()

    @property
    def states(self) -> int:
        """Emitting states per phone."""
        return int(self.state_means.shape[1])

    @property
    def silence(self) -> int:
        return self.phone_index["SIL"]

    def seconds(self, frames: int) -> float:
        """When the frame with this number starts."""
        return frames * self.settings.shift / self.settings.sample_rate


def read_acoustic_model(folder: Path, name: str) -> AcousticModel:
    """Read a continuous, phonetically tied or semi-continuous model."""
    try:
        with np.errstate(over="raise"):
            return _assemble(folder, name)
    except (FloatingPointError, ValueError) as error:
        raise ModelError(f"the model in {folder} cannot be used: {error}") from error


def _assemble(folder: Path, name: str) -> AcousticModel:
    definition = read_definition(folder / "mdef")
    settings = read_settings(folder / "feat.params")
    means, variances = read_codebooks(folder / "means"), read_codebooks(folder / "variances")
    if means[1:] != variances[1:] or means.values.shape != variances.values.shape:
        raise ValueError("its means and variances differ in shape")
    if variances.values.min() < 0:
        raise ValueError("a variance is negative")
    np.maximum(variances.values, _VARIANCE_FLOOR, out=variances.values)
    weights = _read_weights(folder, definition.senone_count, means)
    base_state = _base_states(definition)
    codebook_of_senone = _codebooks(definition, base_state, len(means.values))

    transform = folder / "feature_transform"
    projection = (
        read_tensor(transform)[0, : sum(means.stream_widths)] if transform.exists() else None
    )
    front_end = settings.build(projection)
    dimension = len(
        settings.stream_order(len(settings.layout() if projection is None else projection))
    )
    if dimension != sum(means.stream_widths):
        raise ValueError(f"feat.params gives {dimension} features, which its Gaussians do not have")

    transitions = read_tensor(folder / "transition_matrices")
    plain = definition.senones[: len(definition.phones)]
    moments = _collapse(means, variances, weights[plain], codebook_of_senone[plain])
    speech = ~np.array(definition.filler) & (np.array(definition.phones) != "SIL")
    return AcousticModel(
        name,
        settings,
        definition.phones,
        {phone: i for i, phone in enumerate(definition.phones)},
        tuple(phone for phone, said in zip(definition.phones, speech, strict=True) if said),
        front_end,
        _engine.MixtureModel(
            means.stream_widths, means.values, variances.values, weights, codebook_of_senone
        ),
        build_hmms(definition, transitions),
        build_hmms(without_contexts(definition), transitions),
        base_state.tolist(),
        *moments,
        _typical_speech(settings, *(m[speech] for m in moments)) if projection is None else None,
    )


def _read_weights(folder: Path, senones: int, means: Codebooks) -> NDArray[np.float32]:
    shape = senones, len(means.stream_widths), means.gaussians
    if (folder / "sendump").exists():
        weights = read_sendump(folder / "sendump", *shape)
    else:
        weights = read_tensor(folder / "mixture_weights")
    if weights.shape != shape or weights.min() < 0:
        raise ValueError("its mixture weights do not match its senones and Gaussians")
    weights /= np.maximum(weights.sum(axis=2, keepdims=True), 1e-30)
    np.maximum(weights, _WEIGHT_FLOOR, out=weights)
    return weights


def _base_states(definition: Definition) -> NDArray[np.int32]:
    states = definition.senones.shape[1]
    phone_of_entry = np.r_[np.arange(len(definition.phones)), definition.contexts[:, 1]]
    base_state = np.zeros(definition.senone_count, np.int32)
    base_state[definition.senones] = phone_of_entry[:, None] * states + np.arange(states)
    return base_state


def _codebooks(
    definition: Definition, base_state: NDArray[np.int32], count: int
) -> NDArray[np.int32]:
    """Each senone's codebook. Their number tells the kind of model."""
    if count == definition.senone_count:
        return np.arange(count, dtype=np.int32)
    if count == len(definition.phones):
        return np.array(base_state // definition.senones.shape[1], np.int32)
    if count == 1:
        return np.zeros_like(base_state)
    raise ValueError(f"its {count} codebooks are not one in all, one per phone or one per senone")


def _collapse(
    means: Codebooks,
    variances: Codebooks,
    weights: NDArray[np.float32],
    codebooks: NDArray[np.int32],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean and variance of whole mixtures, with the streams side by side."""
    edges = np.cumsum(means.stream_widths[:-1], dtype=int) * means.gaussians

    def average(values: NDArray[np.float32]) -> NDArray[np.float64]:
        streams = np.split(values[codebooks].astype(np.float64), edges, axis=-1)
        parts = [
            np.einsum(
                "psg,psgd->psd", weights[:, :, i], s.reshape(*s.shape[:2], means.gaussians, -1)
            )
            for i, s in enumerate(streams)
        ]
        return np.concatenate(parts, axis=-1)

    mean = average(means.values)
    variance = average(variances.values + means.values**2) - mean**2
    return mean, np.maximum(variance, _VARIANCE_FLOOR)


def _typical_speech(
    settings: FrontEndSettings, means: NDArray[np.float64], variances: NDArray[np.float64]
) -> _engine.MixtureModel | None:
    """One mixture of all the speech states, over the plain cepstra, if the model has those."""
    layout = settings.layout()
    features = [layout[i] for i in settings.stream_order(len(layout))]
    wanted = [(cepstrum, _engine.Derivative.NONE) for cepstrum in range(settings.cepstra)]
    mean_free = settings.mean_normalisation != "none" and not settings.unit_variance
    if not (mean_free and means.size and set(wanted) <= set(features)):
        return None
    columns = [features.index(feature) for feature in wanted]
    means, variances = (m[..., columns].reshape(-1, len(columns)) for m in (means, variances))
    weights = np.full((1, 1, len(means)), 1 / len(means))
    return _engine.MixtureModel([len(columns)], means - means.mean(axis=0), variances, weights, [0])
