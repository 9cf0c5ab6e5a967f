"""Gather an utterance that comes in chunks, and tell when its speaker has stopped."""

import re
from collections.abc import Callable
from numbers import Real
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.audio import load
from elocute.audio.arrays import check_array, check_rate
from elocute.audio.recording import MAX_CHANNELS, check_duration, check_limits
from elocute.errors import AudioError, OptionError

Outcome = TypeVar("Outcome")
Chunk: TypeAlias = bytes | bytearray | memoryview | NDArray[Any]

_PCM = np.dtype("<i2")
_FRAMES_PER_SECOND = 100
_REMEMBERED = 1000  # frames before the pause; enough to know how loud the speech is
_SHORTEST_SPEECH = 10  # frames; less is a click
_FILE_START = re.compile(rb"RIFF|fLaC|OggS|\x1aE\xdf\xa3|ID3[\x02-\x04]|....ftyp", re.DOTALL)
_START_BYTES = 8


class Stream(Generic[Outcome]):
    """One utterance, for one thread. What it gives does not depend on how the audio was cut."""

    def __init__(
        self,
        final: Callable[[NDArray[Any]], Outcome],
        provisional: Callable[[NDArray[Any]], Outcome],
        sample_rate: int,
        pause: float,
    ) -> None:
        if not (isinstance(pause, float | Real) and 0.1 <= pause <= 60):
            raise OptionError(f"pause must be from 0.1 to 60 seconds, not {pause!r}")
        self._final, self._provisional = final, provisional
        self._rate, self._pause = check_rate(sample_rate), round(pause * _FRAMES_PER_SECOND)
        self._buffer = np.empty(0, np.uint8)  # with room to grow
        self._size = 0  # bytes in use
        self._layout: tuple[np.dtype[Any], int] | None = None  # the first chunk's type and channels
        self._channels_first = False
        self._checked, self._spoke = 0, False  # frames in whole stretches, and if any held speech
        self._result: Outcome | None = None

    def feed(self, chunk: Chunk) -> None:
        """Add an array, with or without channels, or bytes of 16-bit little-endian mono.

        A chunk that is refused leaves the stream as it was.
        """
        if self._result is not None:
            raise AudioError("the stream is finished: start another for the next utterance")
        if isinstance(chunk, memoryview) and chunk.itemsize > 1:
            chunk = np.asarray(chunk)
        turned = self._channels_first if self._layout else _has_channels_first(chunk)
        data, layout = _raw(chunk, turned)
        if not data.size:
            return
        if self._size < _START_BYTES and _FILE_START.match(
            self._buffer[: self._size].tobytes() + data[:_START_BYTES].tobytes()
        ):
            raise AudioError(
                "a stream takes bare samples, but this is the start of an audio file: "
                "decode it first, or give the whole file to `recognize` or `score`"
            )
        if self._layout not in (None, layout):
            raise AudioError("a chunk's sample type or channels differ from the first chunk's")
        size = self._size + data.size
        check_limits(self._rate, layout[1])
        check_duration(size / (layout[0].itemsize * layout[1] * self._rate))
        if size > self._buffer.size:
            grown = np.empty(2 * size, np.uint8)
            grown[: self._size] = self._buffer[: self._size]
            self._buffer = grown
        self._buffer[self._size : size] = data
        self._size, self._layout, self._channels_first = size, layout, turned

    @property
    def partial(self) -> Outcome:
        """The result so far, which later audio may change. The work is done when this is read."""
        return self._provisional(self._samples()) if self._result is None else self._result

    @property
    def ended(self) -> bool:
        """Whether there has been speech and then none for the `pause`, or `finish` was called."""
        if self._result is not None:
            return True
        frames = len(self._samples()) // (self._rate // _FRAMES_PER_SECOND)
        if frames <= self._pause:
            return False
        # These stretches lie at fixed places, so it makes no difference when this is read.
        while not self._spoke and (end := self._checked + _REMEMBERED) <= frames:
            self._spoke = bool(self._speech(self._checked, end).sum() >= _SHORTEST_SPEECH)
            self._checked = end
        speech = self._speech(max(frames - self._pause - _REMEMBERED, 0), frames)
        spoke = self._spoke or speech.sum() >= _SHORTEST_SPEECH
        return bool(spoke and speech[-self._pause :].sum() < _SHORTEST_SPEECH // 2)

    def finish(self) -> Outcome:
        """Exactly what one call on all the audio gives."""
        if self._result is None:
            self._result = self._final(self._samples())
            self._buffer, self._size = np.empty(0, np.uint8), 0
        return self._result

    def _speech(self, start: int, end: int) -> NDArray[np.bool]:
        shift = self._rate // _FRAMES_PER_SECOND
        stretch = load(self._samples()[start * shift : end * shift], self._rate, self._rate)
        return _engine.find_speech(stretch.samples, shift) > 0.5

    def _samples(self) -> NDArray[Any]:
        dtype, channels = self._layout or (_PCM, 1)
        whole = self._size - self._size % (dtype.itemsize * channels)
        samples = self._buffer[:whole].view(dtype)
        return samples if channels == 1 else samples.reshape(-1, channels)


def _has_channels_first(chunk: Chunk) -> bool:
    return isinstance(chunk, np.ndarray) and chunk.ndim == 2 and chunk.shape[1] > MAX_CHANNELS


def _raw(chunk: Chunk, channels_first: bool) -> tuple[NDArray[np.uint8], tuple[np.dtype[Any], int]]:
    """A chunk's bytes, its sample type and its number of channels."""
    if isinstance(chunk, bytes | bytearray | memoryview):
        return np.frombuffer(bytes(chunk), np.uint8), (_PCM, 1)
    if not isinstance(chunk, np.ndarray):
        raise AudioError(f"a chunk must be an array or bytes, not {type(chunk).__name__}")
    check_array(chunk)
    if chunk.dtype.kind == "f" and not np.isfinite(chunk).all():
        raise AudioError("the audio holds NaN or infinite samples")
    chunk = chunk.T if channels_first else chunk
    channels = chunk.shape[1] if chunk.ndim == 2 else 1
    return np.ascontiguousarray(chunk).reshape(-1).view(np.uint8), (chunk.dtype, channels)
