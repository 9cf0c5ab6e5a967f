"""The C++ engine. The headers under engine/ document each name."""

import enum
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Floats: TypeAlias = NDArray[np.float32]

class Frames:
    def __init__(self, values: ArrayLike) -> None: ...
    @property
    def frames(self) -> int: ...
    @property
    def array(self) -> _Floats: ...

def instruction_sets() -> list[str]: ...
def instruction_set() -> str: ...
def use_instruction_set(name: str) -> None: ...

class StateScorer:
    @property
    def frames(self) -> int: ...
    def score_all(self, senones: int) -> Frames: ...

class TableScorer(StateScorer):
    def __init__(self, table: Frames) -> None: ...

class MixtureModel:
    def __init__(
        self,
        stream_widths: Sequence[int],
        means: ArrayLike,
        variances: ArrayLike,
        weights: ArrayLike,
        codebook_of_senone: ArrayLike,
    ) -> None: ...

class MixtureScorer(StateScorer):
    def __init__(self, model: MixtureModel, features: Frames) -> None: ...

class Layer:
    def __init__(
        self,
        weights: ArrayLike,
        bias: ArrayLike,
        dilation: int,
        stride: int,
        groups: int,
        rectify: bool,
        residual: bool,
    ) -> None: ...

class Network:
    def __init__(self, layers: Sequence[Layer]) -> None: ...
    def run(self, input: Frames) -> Frames: ...

class NetworkScorer(StateScorer):
    def __init__(self, network: Network, input: Frames) -> None: ...
    @property
    def posteriors(self) -> Frames: ...

class JointOptions:
    def __init__(
        self,
        *,
        base_state: Sequence[int],
        states: int,
        silence: int,
        garbage: int,
        mixture_weight: float,
        network_weight: float,
        floor: float,
        garbage_penalty: float,
        background: int = -1,
        background_penalty: float = 1.0,
    ) -> None: ...

class JointScorer(StateScorer):
    def __init__(
        self, mixtures: StateScorer, network: StateScorer, options: JointOptions
    ) -> None: ...
    @property
    def mixture_ratios(self) -> Frames: ...

def rival_scores(
    table: Frames, states: int, phones: ArrayLike, bounds: ArrayLike, slack: int
) -> _Floats: ...

class Derivative(enum.Enum):
    NONE = 0
    DELTA = 1
    LONG_DELTA = 2
    DOUBLE_DELTA = 3

class SpectrumOptions:
    def __init__(
        self,
        *,
        sample_rate: int,
        shift: int,
        length: int,
        fft_size: int,
        preemphasis: float,
        remove_dc: bool,
        filters: int,
        lowest: float,
        highest: float,
        round_filters: bool,
        unit_area: bool,
        double_width: bool,
    ) -> None: ...

class ObserveOptions:
    def __init__(
        self,
        typical_speech: MixtureModel | None = None,
        warp: float = 1.0,
        prior_mean: Sequence[float] = ...,
        prior_frames: float = 0.0,
    ) -> None: ...

class Observation:
    @property
    def features(self) -> Frames: ...
    @property
    def log_energies(self) -> Frames: ...
    @property
    def warp(self) -> float: ...
    @property
    def mean(self) -> _Floats: ...
    @property
    def loudness(self) -> _Floats: ...
    @property
    def speech(self) -> _Floats: ...

class FrontEnd:
    def __init__(
        self,
        *,
        spectrum: SpectrumOptions,
        remove_noise: bool,
        cosines: ArrayLike,
        remove_mean: bool,
        unit_variance: bool,
        layout: Sequence[tuple[int, Derivative]],
        projection: ArrayLike,
    ) -> None: ...
    def cepstra(self, samples: ArrayLike) -> Frames: ...
    def features(self, cepstra: Frames) -> Frames: ...
    def observe(self, samples: ArrayLike, options: ObserveOptions) -> Observation: ...

class HmmSet:
    def __init__(
        self,
        *,
        silence: int,
        filler: Sequence[bool],
        hmm_of_context: ArrayLike,
        senones: ArrayLike,
        matrix_of_hmm: ArrayLike,
        transitions: ArrayLike,
    ) -> None: ...

class Graph:
    def __init__(
        self,
        hmms: HmmSet,
        arcs: Sequence[tuple[int, int, Sequence[int], float, int]],
        final_state: int,
        stand_in: int = -1,
        stand_in_weight: float = 0.0,
    ) -> None: ...
    @property
    def fewest_frames(self) -> int: ...

class SearchOptions:
    def __init__(self, beam: float, max_active: int, nbest: int = 1) -> None: ...

def search(
    graph: Graph, scorer: StateScorer, start: int, end: int, options: SearchOptions
) -> tuple[list[tuple[int, int, int, int, int, float]], list[tuple[list[int], float]]]: ...
