"""An acoustic model as plain arrays: what files hold and what training changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.models.front_end import FrontEndSettings

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int32]

SILENCE = "SIL"
VARIANCE_FLOOR, WEIGHT_FLOOR = 1e-4, 1e-7  # Sphinx's, whose training leaves zeros


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Codebooks of diagonal Gaussians, and each senone's weights over one of them."""

    stream_widths: tuple[int, ...]
    means: Floats  # [codebooks, gaussians * features]: each stream's [gaussians, width] in turn
    variances: Floats
    weights: Floats  # [senones, streams, gaussians]
    codebook_of_senone: Integers

    @classmethod
    def continuous(cls, means: Doubles, variances: Doubles, weights: Doubles) -> Self:
        """One stream and a codebook per senone, from [senones, gaussians, features]."""
        return cls(
            (means.shape[2],),
            means.reshape(len(means), -1).astype(np.float32),
            variances.reshape(len(means), -1).astype(np.float32),
            weights[:, None].astype(np.float32),
            np.arange(len(means), dtype=np.int32),
        )

    @property
    def gaussians(self) -> int:
        return int(self.weights.shape[2])

    def streams(self, values: Floats) -> list[Doubles]:
        """Some codebooks' means or variances, as [..., gaussians, width] per stream."""
        edges = np.cumsum(self.stream_widths[:-1], dtype=int) * self.gaussians
        parts = np.split(values.astype(np.float64), edges, axis=-1)
        return [part.reshape(*part.shape[:-1], self.gaussians, -1) for part in parts]

    def with_streams(self, means: list[Doubles], variances: list[Doubles]) -> Self:
        """A copy with other Gaussians, given as `streams` returns them."""
        new_means, new_variances = (
            np.hstack([part.reshape(len(part), -1) for part in parts], dtype=np.float32)
            for parts in (means, variances)
        )
        return replace(self, means=new_means, variances=new_variances)

    def collapsed(self, senones: Integers) -> tuple[Doubles, Doubles]:
        """The mean and variance of these senones' whole mixtures, with the streams side by side."""
        asked = senones.shape, senones.tobytes()
        if asked not in self._collapsed:  # reading a model and assembling it ask the same
            self._collapsed[asked] = self._collapse(senones)
        return self._collapsed[asked]

    @cached_property
    def _collapsed(self) -> dict[object, tuple[Doubles, Doubles]]:
        return {}

    def _collapse(self, senones: Integers) -> tuple[Doubles, Doubles]:
        codebooks, weights = self.codebook_of_senone[senones], self.weights[senones]

        def average(values: Floats) -> Doubles:
            parts = [
                np.einsum("...g,...gd->...d", weights[..., i, :], stream)
                for i, stream in enumerate(self.streams(values))
            ]
            return np.concatenate(parts, axis=-1)

        means = self.means[codebooks]
        mean = average(means)
        variance = average(self.variances[codebooks] + means**2) - mean**2
        return mean, np.maximum(variance, VARIANCE_FLOOR)

    def build(self, quantise: bool = False) -> _engine.MixtureModel:
        """Decoding can afford to `quantise`; see engine/acoustic/gaussians.h."""
        return _engine.MixtureModel(
            self.stream_widths,
            self.means,
            self.variances,
            self.weights,
            self.codebook_of_senone,
            quantise,
        )


@dataclass(frozen=True, eq=False)
class Topology:
    """The phones, and the HMM of each in each context."""

    phones: tuple[str, ...]
    filler: tuple[bool, ...]  # silence and noises, which have no context
    hmm_of_phone: Integers  # [phones]: whatever the context
    hmm_of_context: Integers  # [position in the word, phone, left, right]
    senones: Integers  # [hmms, states]
    matrix_of_hmm: Integers
    transitions: Floats  # [matrices, states, states + 1]: probabilities
    base_state: Integers  # per senone: phone * states + state

    @classmethod
    def monophones(
        cls, phones: tuple[str, ...], filler: tuple[bool, ...], transitions: Floats
    ) -> Self:
        """One HMM and one transition matrix per phone, with senones numbered phone by phone."""
        each = np.arange(len(phones), dtype=np.int32)
        states = np.arange(len(phones) * transitions.shape[1], dtype=np.int32)
        table = np.broadcast_to(each[:, None, None], (4, len(each), len(each), len(each)))
        senones = states.reshape(len(phones), -1)
        return cls(phones, filler, each, table, senones, each, transitions, states)

    @property
    def states(self) -> int:
        return int(self.senones.shape[1])

    @property
    def plain_senones(self) -> Integers:
        """[phones, states]: the context-independent senones."""
        return self.senones[self.hmm_of_phone]

    def without_contexts(self) -> Self:
        """The same phones, whatever their context."""
        transitions = self.transitions[self.matrix_of_hmm[self.hmm_of_phone]]
        plain = self.monophones(self.phones, self.filler, transitions)
        return replace(plain, senones=self.plain_senones, base_state=self.base_state)

    def build(self) -> _engine.HmmSet:
        with np.errstate(divide="ignore", invalid="ignore"):
            logs = np.log(self.transitions)
        return _engine.HmmSet(
            silence=self.phones.index(SILENCE),
            filler=self.filler,
            hmm_of_context=self.hmm_of_context,
            senones=self.senones,
            matrix_of_hmm=self.matrix_of_hmm,
            transitions=logs,
        )


@dataclass(frozen=True, eq=False)
class Parameters:
    """A whole model. `AcousticModel` describes the fields from `typical_speech` on."""

    settings: FrontEndSettings
    topology: Topology
    mixtures: Mixtures
    projection: Floats | None = None  # [features, the front end's features]
    typical_speech: Mixtures | None = None
    prior_mean: tuple[float, ...] = ()
    phone_likelihoods: tuple[float, ...] = ()
    phone_reliabilities: tuple[float, ...] = ()


def distinct_rows(columns: Sequence[Integers]) -> tuple[Integers, NDArray[np.intp]]:
    """Number a table's different rows. Gives each row's number, and a row with each number."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        base = int(column.max()) + 1
        if (int(numbers.max()) + 1) * base >= 2**63:  # sorting is dear, so only as often as needed
            numbers = np.unique(numbers, return_inverse=True)[1]
        numbers = numbers * base + column
    numbers = np.unique(numbers, return_inverse=True)[1]
    example = np.empty(numbers.max() + 1, np.intp)
    example[numbers] = np.arange(len(numbers))
    return numbers.astype(np.int32), example
