"""An acoustic model as the engine's immutable objects."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.errors import ModelError
from elocute.models.front_end import FrontEndSettings
from elocute.models.parameters import SILENCE, Parameters
from elocute.models.sphinx.folder import read_folder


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
    continuous: bool = False  # each senone has its own Gaussians, so scores lie further apart

    @property
    def states(self) -> int:
        """Emitting states per phone."""
        return int(self.state_means.shape[1])

    @property
    def silence(self) -> int:
        return self.phone_index[SILENCE]

    def seconds(self, frames: int) -> float:
        """When the frame with this number starts."""
        return frames * self.settings.shift / self.settings.sample_rate


def read_acoustic_model(folder: Path, name: str) -> AcousticModel:
    """Read a Sphinx model: continuous, phonetically tied or semi-continuous."""
    with explained(folder):
        return assemble(read_folder(folder), name)


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn the complaints about parameters that do not fit together into `ModelError`."""
    try:
        with np.errstate(over="raise"):
            yield
    except (FloatingPointError, IndexError, TypeError, ValueError) as error:
        raise ModelError(f"the model in {folder} cannot be used: {error}") from error


def assemble(parameters: Parameters, name: str) -> AcousticModel:
    """Hand the arrays to the engine, which keeps its own copy of what it needs."""
    settings, topology, mixtures = parameters.settings, parameters.topology, parameters.mixtures
    projection, phones = parameters.projection, topology.phones
    front_end = settings.build(projection)
    dimension = len(
        settings.stream_order(len(settings.layout() if projection is None else projection))
    )
    if dimension != sum(mixtures.stream_widths):
        raise ValueError(f"its front end gives {dimension} features, which its Gaussians lack")
    return AcousticModel(
        name,
        settings,
        phones,
        {phone: i for i, phone in enumerate(phones)},
        tuple(phone for phone, filler in zip(phones, topology.filler, strict=True) if not filler),
        front_end,
        mixtures.build(quantise=True),
        topology.build(),
        topology.without_contexts().build(),
        topology.base_state.tolist(),
        *mixtures.collapsed(topology.plain_senones),
        parameters.typical_speech.build(quantise=True) if parameters.typical_speech else None,
        parameters.prior_mean,
        parameters.phone_likelihoods,
        parameters.phone_reliabilities,
        continuous=len(mixtures.means) == len(mixtures.weights),
    )
