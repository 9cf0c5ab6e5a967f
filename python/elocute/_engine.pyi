"""The C++ engine. The headers under engine/ document each name."""

import enum
from collections.abc import Callable, Sequence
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

def sample_stages(work: Callable[[], object]) -> dict[str, int]: ...
def poll_with(function: Callable[[], None]) -> None: ...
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
        quantise: bool = False,
    ) -> None: ...

class MixtureScorer(StateScorer):
    def __init__(self, model: MixtureModel, features: Frames) -> None: ...

class HalfRateScorer(StateScorer):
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
    def __init__(self, layers: Sequence[Layer], quantise: bool = False) -> None: ...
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

class PairScorer(StateScorer):
    def __init__(
        self, first: StateScorer, first_plain: int, second: StateScorer, second_plain: int
    ) -> None: ...

def pair_hmms(
    first: HmmSet,
    second: HmmSet,
    in_first: Sequence[int],
    in_second: Sequence[int],
    first_senones: int,
) -> HmmSet: ...
def rival_scores(
    table: Frames, states: int, phones: ArrayLike, bounds: ArrayLike, slack: int
) -> _Floats: ...
def peak_of(block: ArrayLike) -> float: ...
def count_clipped(block: ArrayLike, magnitude: float, flat: bool) -> int: ...
def measure_quality(
    samples: ArrayLike, width: int, edge: float
) -> tuple[float, float | None, float | None]: ...
def track_pitch(samples: ArrayLike, skipped: int = 0) -> tuple[_Floats, _Floats]: ...
def track_formants(samples: ArrayLike, ceiling: float) -> tuple[_Floats, _Floats]: ...
def warp_time(
    source: Frames, target: Frames, guide: ArrayLike, reach: int, stiffness: float
) -> _Floats: ...

SHORTEST_PAUSE: float

class Utterance:
    def __init__(
        self, phones: list[tuple[float, float, int, bool]], hz: ArrayLike, energy: ArrayLike
    ) -> None: ...
    @property
    def bounds(self) -> NDArray[np.int32]: ...
    @property
    def pitch(self) -> NDArray[np.float64]: ...
    @property
    def voiced(self) -> NDArray[np.bool]: ...
    @property
    def median_hz(self) -> float | None: ...
    def pitch_range(self) -> float | None: ...
    def stress_cues(self) -> list[list[float]]: ...
    def sounds(self) -> list[tuple[float, float, float, bool]]:
        """Each one's log duration, energy, progress and finality."""

def word_features(
    utterance: Utterance,
    words: list[tuple[int, float, float, bool]],
    usual: list[Sequence[float]],
    final: float,
    pitch_slope: float,
    energy_slope: float,
) -> NDArray[np.float64]: ...
def standardise(features: ArrayLike, moments: ArrayLike) -> NDArray[np.float64]: ...
def run_perceptron(
    features: ArrayLike,
    hidden_weights: ArrayLike,
    hidden_bias: ArrayLike,
    weights: ArrayLike,
    bias: ArrayLike,
) -> NDArray[np.float64]: ...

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
        warp_frames: float = 0.0,
    ) -> None: ...
    @property
    def prior_mean(self) -> list[float]: ...
    @property
    def prior_frames(self) -> float: ...
    @property
    def warp_frames(self) -> float: ...

def find_speech(samples: ArrayLike, shift: int) -> _Floats: ...

class Observation:
    @property
    def features(self) -> Frames: ...
    @property
    def log_energies(self) -> Frames: ...
    @property
    def warp(self) -> float: ...
    @property
    def weight(self) -> float: ...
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
    @property
    def senones(self) -> int: ...

class Graph:
    def __init__(
        self,
        hmms: HmmSet,
        arcs: Sequence[tuple[int, int, Sequence[int], float, int]],
        final_state: int,
        stand_in: int = -1,
        stand_in_weight: float = 0.0,
        landings: Sequence[tuple[int, int]] = (),
    ) -> None: ...
    @property
    def fewest_frames(self) -> int: ...

class MixtureStatistics:
    def __init__(self, model: MixtureModel) -> None: ...
    def add(
        self, features: Frames, frames: ArrayLike, senones: ArrayLike, weights: ArrayLike
    ) -> None: ...
    @property
    def counts(self) -> NDArray[np.float64]: ...
    @property
    def moments(self) -> NDArray[np.float64]: ...

def forward_backward(
    graph: Graph, scorer: StateScorer, beam: float, max_active: int
) -> tuple[float, NDArray[np.void]]: ...

class SearchOptions:
    def __init__(self, beam: float, max_active: int, nbest: int = 1) -> None: ...

def search(
    graph: Graph, scorer: StateScorer, start: int, end: int, options: SearchOptions
) -> tuple[list[tuple[int, int, int, int, int, float]], list[tuple[list[int], float]]]: ...

HISTOGRAM_BINS: int

class PhoneSet:
    def __init__(self, states: int, silence: int, speech: Sequence[int]) -> None: ...

def gather_evidence(
    phones: PhoneSet,
    log_posteriors: Frames,
    mixture_ratios: Frames,
    observation: Observation,
    path: Sequence[tuple[int, int, int, int, int, float]],
    said: Sequence[int],
    words: Sequence[tuple[int, bool]],
    reached: int,
    prompt_words: int,
    inserted: int,
    repeated: int,
) -> tuple[_Floats, _Floats, _Floats, list[int], list[int], list[bool]]: ...
def count_speech(
    phones: PhoneSet,
    log_posteriors: Frames,
    mixture_ratios: Frames,
    observation: Observation,
    start: int,
    end: int,
) -> int: ...

class Fusion:
    def __init__(self, stages: dict[str, list[Layer]]) -> None: ...
    def hidden(
        self, phones: ArrayLike, word_starts: Sequence[int], sentence: ArrayLike
    ) -> tuple[_Floats, _Floats, _Floats]: ...
    def rate(
        self, phones: ArrayLike, word_starts: Sequence[int], sentence: ArrayLike
    ) -> tuple[list[float], list[float], list[float]]: ...

class Vocabulary:
    def __init__(self, variants: ArrayLike, lengths: ArrayLike, phones: ArrayLike) -> None: ...

class Language:
    def __init__(
        self,
        vocabulary: Vocabulary,
        sources: ArrayLike,
        targets: ArrayLike,
        words: ArrayLike,
        weights: ArrayLike,
        final_weights: ArrayLike,
        start: int,
    ) -> None: ...
    def words(self) -> NDArray[np.int32]: ...

class NGramBuilder:
    def __init__(self, vocabulary: Vocabulary, sentence_start: int, sentence_end: int) -> None: ...
    def count(
        self, words: ArrayLike, log_probabilities: ArrayLike, backoffs: ArrayLike
    ) -> None: ...
    def add(self, words: ArrayLike, log_probabilities: ArrayLike, backoffs: ArrayLike) -> None: ...
    def finish(self) -> Language: ...

class LanguageOptions:
    def __init__(
        self,
        weight: float,
        word_penalty: float,
        silence_penalty: float,
        noise_penalty: float,
        phone_penalty: float = 0.0,
    ) -> None: ...

class BackgroundScorer(StateScorer):
    def __init__(self, scorer: StateScorer, plain_hmms: HmmSet) -> None: ...
    @property
    def best(self) -> Frames: ...

class Decoder:
    def __init__(
        self,
        hmms: HmmSet,
        language: Language,
        weights: LanguageOptions,
        search: SearchOptions,
        frames: int = ...,
    ) -> None: ...
    def advance(self, scorer: StateScorer, start: int, end: int) -> None: ...
    def transcript(
        self,
    ) -> tuple[list[tuple[int, int, int, float, float]], list[tuple[list[int], float]], bool]: ...

class Rule(enum.Enum):
    FIRST = 0
    FIRST_OR_SECOND = 1
    FIRST_TWO = 2
    FIRST_THREE = 3
    FIRST_IF_RELIABLE = 4

def hear_phones(
    plain_hmms: HmmSet, table: Frames
) -> list[tuple[int, int, int, int, int, float]]: ...
def select_by_trust(
    vocabulary: Vocabulary,
    plain_hmms: HmmSet,
    table: Frames,
    means: Sequence[float],
    reliable: Sequence[bool],
    rule: Rule,
) -> Language: ...
def select_by_string(
    vocabulary: Vocabulary, plain_hmms: HmmSet, table: Frames, count: int
) -> Language: ...
