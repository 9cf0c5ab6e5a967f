"""Pitch, energy and formants, frame by frame."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from elocute import _engine, simd
from elocute.audio import Audio, Recording, load
from elocute.cancellation import limit
from elocute.errors import OptionError

RATE = 16000
FRAMES_PER_SECOND = 100
CEILING = 5500.0
_MARGIN = 8  # frames, in which the path through the pitch candidates settles


@dataclass(frozen=True, eq=False)
class _Track:
    hz: NDArray[np.float32]

    @property
    def times(self) -> NDArray[np.float64]:
        """The middle of each frame, in seconds."""
        return (np.arange(len(self.hz)) + 0.5) / FRAMES_PER_SECOND


@dataclass(frozen=True, eq=False)
class Pitch(_Track):
    """A value every 10 ms: `hz` is 0 where unvoiced, and `energy` is in dB of full scale."""

    energy: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Formants(_Track):
    """`hz` and `bandwidths` are [frames, 4], lowest first, with 0 for a formant not found."""

    bandwidths: NDArray[np.float32]


def pitch(audio: Audio, *, sample_rate: int | None = None, timeout: float | None = None) -> Pitch:
    """Track the fundamental frequency, from 65 to 650 Hz. An array needs its `sample_rate`.

    >>> tone = np.sin(np.arange(16000) * 2 * np.pi * 220 / 16000)
    >>> round(pitch(tone, sample_rate=16000).hz[50])
    220
    """
    simd.apply_setting()
    with limit(timeout):
        return pitch_of(load(audio, sample_rate, RATE))


def formants(
    audio: Audio,
    *,
    sample_rate: int | None = None,
    ceiling: float = CEILING,
    timeout: float | None = None,
) -> Formants:
    """Track the first four formants, in the frames of `pitch`. They mean little where unvoiced.

    Five resonances are fitted under `ceiling`: 5,000 Hz suits men, 5,500 women and 7,000 children.
    """
    if not (isinstance(ceiling, Real) and 3000 <= float(ceiling) <= RATE / 2):
        raise OptionError(f"ceiling must be from 3000 to {RATE // 2} Hz, not {ceiling!r}")
    simd.apply_setting()
    with limit(timeout):
        return Formants(*_engine.track_formants(load(audio, sample_rate, RATE).samples, ceiling))


def pitch_of(recording: Recording) -> Pitch:
    """The pitch of audio that is already loaded, at any rate."""
    return Pitch(*_engine.track_pitch(at_rate(recording)))


def pitch_between(recording: Recording, start: float, end: float) -> Pitch:
    """A track that is silent until shortly before `start`, and stops shortly after `end`."""
    hop = RATE // FRAMES_PER_SECOND
    samples = at_rate(recording)[: (int(end * FRAMES_PER_SECOND) + _MARGIN) * hop]
    return Pitch(*_engine.track_pitch(samples, max(int(start * FRAMES_PER_SECOND) - _MARGIN, 0)))


def at_rate(recording: Recording) -> NDArray[np.float32]:
    """The samples at `RATE`, which only an unusual acoustic model does not use itself."""
    if recording.sample_rate == RATE:
        return recording.samples
    if len(recording.samples) < recording.sample_rate // FRAMES_PER_SECOND:
        return np.zeros(1, np.float32)  # the resampler would give nothing
    return load(recording.samples, recording.sample_rate, RATE).samples
