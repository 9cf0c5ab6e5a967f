"""The sums that one pass takes over one shard. These run on the workers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.errors import ModelError
from elocute.models import trained
from elocute.models.acoustic import AcousticModel, assemble
from elocute.models.parameters import Doubles, Floats, Integers
from elocute.recognition.graphs import sentence_graph
from elocute.training.acoustic import shards

Visits: TypeAlias = NDArray[np.void]  # records of `Visit`, in engine/train/forward_backward.h

_BEAMS = 100.0, 300.0  # natural log; the second is for recordings that fail under the first
_MAX_CELLS, _LEAST_ACTIVE = 8_000_000, 200  # bound the memory of a long recording


class Published(NamedTuple):
    """A model's file and name, which travel to the workers in place of its arrays."""

    path: Path
    name: str


@dataclass
class Fit:
    """How well the recordings fitted their texts."""

    frames: int = 0
    log_likelihood: float = 0
    unaligned: list[str] = field(default_factory=list)

    def add(self, other: "Fit") -> None:
        self.frames += other.frames
        self.log_likelihood += other.log_likelihood
        self.unaligned += other.unaligned


class MixtureSums(NamedTuple):
    """The first two are as in engine/train/statistics.h."""

    counts: Doubles
    moments: Doubles
    durations: Doubles  # [2, phones * states]: frames in a state, and those followed by another


class KeyedSums(NamedTuple):
    """For each different key, the sums of 1, x and x² over its frames."""

    keys: Integers
    sums: Doubles  # [keys, 1 + 2 * features]


@lru_cache(maxsize=1)
def load(published: Published) -> AcousticModel:
    stored = trained.read(published.path)
    if stored.name != published.name:
        raise ModelError(f"a worker sees an older {published.path}: the folder must be shared")
    return assemble(stored.parameters, stored.name)


def mixture_sums(published: Published, plain: bool, shard: Path) -> tuple[Fit, MixtureSums]:
    """Baum-Welch's statistics. With `plain`, a triphone's frames also count for its monophone."""
    model, fit = load(published), Fit()
    statistics = _engine.MixtureStatistics(model.mixtures)
    durations = np.zeros((2, len(model.phones) * model.states))
    for features, visits in _aligned(model, shard, fit):
        statistics.add(features, visits["frame"], visits["senone"], visits["weight"])
        base = visits["phone"] * model.states + visits["state"]
        if plain:
            tied = base != visits["senone"]
            statistics.add(features, visits["frame"][tied], base[tied], visits["weight"][tied])
        for total, name in zip(durations, ("weight", "stay"), strict=True):
            total += np.bincount(base, visits[name], len(total))
    return fit, MixtureSums(statistics.counts, statistics.moments, durations)


def hmm_sums(published: Published, shard: Path) -> tuple[Fit, list[KeyedSums]]:
    """One Gaussian's statistics per state of each HMM, keyed by `hmm * states + state`."""
    model, fit = load(published), Fit()
    parts = [
        _by_key(features.array[:, v["frame"]], v["hmm"] * model.states + v["state"], v["weight"])
        for features, v in _aligned(model, shard, fit)
    ]
    return fit, _merged(parts)


def first_sums(shard: Path) -> list[KeyedSums]:
    """One Gaussian's statistics per state that `first_states` gave."""
    return _merged(
        [
            _by_key(one.features.array, one.first_states, np.ones(one.features.frames, np.float32))
            for one in shards.read(shard)
        ]
    )


def _aligned(
    model: AcousticModel, shard: Path, fit: Fit
) -> Iterator[tuple[_engine.Frames, Visits]]:
    for name, transcript, features, _ in shards.read(shard):
        graph = sentence_graph(model, transcript).graph
        scorer = _engine.MixtureScorer(model.mixtures, features)
        active = max(_MAX_CELLS // features.frames, _LEAST_ACTIVE)
        for beam in _BEAMS:
            log_likelihood, visits = _engine.forward_backward(graph, scorer, beam, active)
            if math.isfinite(log_likelihood):
                fit.add(Fit(features.frames, log_likelihood))
                yield features, visits
                break
        else:
            fit.unaligned.append(name)


def _by_key(values: Floats, keys: Integers, weights: Floats) -> KeyedSums:
    x = values.T.astype(np.float64)
    return _summed(keys, np.column_stack([np.ones(len(x)), x, x * x]) * weights[:, None])


def _merged(parts: list[KeyedSums]) -> list[KeyedSums]:
    return [_summed(*map(np.concatenate, zip(*parts, strict=True)))] if parts else []


def _summed(keys: Integers, rows: Doubles) -> KeyedSums:
    order = keys.argsort(kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return KeyedSums(distinct, np.add.reduceat(rows[order], starts))
