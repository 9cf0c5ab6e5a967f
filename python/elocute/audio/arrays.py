"""Read a NumPy array of any sample type and channel layout as blocks of floats."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elocute.audio.levels import integer_scale
from elocute.audio.recording import BLOCK_LENGTH, Block, Samples, check_duration, check_limits
from elocute.cancellation import checkpoint
from elocute.errors import AudioError


def check_rate(sample_rate: int | None) -> int:
    """The rate that a caller gave for bare samples, if it can be one."""
    if sample_rate is None:
        raise AudioError("an array does not say its sample rate: pass sample_rate")
    if not isinstance(sample_rate, int | Real) or sample_rate % 1:
        raise AudioError(f"sample_rate must be a whole number of hertz, not {sample_rate!r}")
    check_limits(sample_rate, 1)
    return int(sample_rate)


def check_array(array: NDArray[Any]) -> None:
    """Refuse an array whose type or shape cannot be audio."""
    if array.dtype.kind not in "if" and array.dtype != np.uint8:
        raise AudioError(f"samples must be floats, signed integers or uint8, not {array.dtype}")
    if array.ndim not in (1, 2):
        raise AudioError(f"an audio array has one or two dimensions, not the shape {array.shape}")


def as_channels(array: NDArray[Any], sample_rate: int) -> NDArray[Any]:
    """The array as [channels, length], if it is audio within the limits."""
    check_array(array)
    if not array.size:
        raise AudioError("the audio is empty: the array holds no samples")
    channels = array[np.newaxis] if array.ndim == 1 else array
    if channels.shape[0] > channels.shape[1]:
        channels = channels.T
    check_limits(sample_rate, len(channels))
    check_duration(channels.shape[1] / sample_rate)
    return channels


def array_blocks(channels: NDArray[Any], sample_rate: int) -> Iterator[Block]:
    """Yield what `as_channels` gave in blocks."""
    wide = channels.dtype.kind == "i" and channels.itemsize > 2
    scale = _guess_scale(channels) if wide else None
    for start in range(0, channels.shape[1], BLOCK_LENGTH):
        checkpoint()
        yield Block(to_float(channels[:, start : start + BLOCK_LENGTH], scale), sample_rate)


def to_float(samples: NDArray[Any], scale: float | None = None) -> Samples:
    """Contiguous float32. Integers are divided by `scale`, by default their type's range."""
    if samples.dtype.kind == "f":
        with np.errstate(all="ignore"):  # NaN and infinities are refused later
            return np.require(samples, np.float32, ["C", "ALIGNED"])
    floats = samples.astype(np.float32, order="C")
    floats *= 1 / (scale or 2.0 ** (8 * samples.itemsize - 1))
    if samples.dtype.kind == "u":
        floats -= 1
    return floats


def _guess_scale(array: NDArray[Any]) -> float:
    """Wide integers often hold 16- or 24-bit values. Empty low bits show that they were shifted."""
    scale = integer_scale(max(float(array.max()), -float(array.min())))
    return scale if np.bitwise_or.reduce(array, axis=None) & 0xFF else 2.0**31
