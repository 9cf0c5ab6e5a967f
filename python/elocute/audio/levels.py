"""Find the scale of samples and how many are clipped, before mixing and resampling hide it."""

import math

from elocute import _engine
from elocute.audio.recording import Samples
from elocute.errors import AudioError

_FLOAT_HEADROOM = 16.0  # filters and lossy codecs overshoot 1, but not this far
_INTEGER_SCALES = (2.0**15, 2.0**23, 2.0**31)
_NEAR_FULL_SCALE = 0.98
_LOWEST_PLATEAU = 0.05  # under this, rounding alone makes neighbouring samples equal


def integer_scale(peak: float) -> float:
    """The full scale of the narrowest of 16, 24 and 32 bits that holds `peak`, within 6 dB."""
    for scale in _INTEGER_SCALES:
        if peak <= 2 * scale:
            return scale
    raise AudioError(f"the audio holds values up to {peak:.3g}, too large to be samples")


def _full_scale(peak: float) -> float:
    return 1.0 if peak <= _FLOAT_HEADROOM else integer_scale(peak)


def _count_clipped(block: Samples, peak: float) -> int:
    """In the worst channel."""
    scale = _full_scale(peak)
    if peak >= _NEAR_FULL_SCALE * scale:
        return _engine.count_clipped(block, _NEAR_FULL_SCALE * scale, False)
    # Audio that was turned down after it clipped keeps its flat tops.
    return 0 if peak < _LOWEST_PLATEAU * scale else _engine.count_clipped(block, peak, True)


class LevelMeter:
    """Watches the blocks of one recording, and refuses values that cannot be samples."""

    def __init__(self) -> None:
        self._peak = 0.0
        self._length = 0
        self._clipped = 0

    def add(self, block: Samples) -> None:
        """Measure a block of shape [channels, length]."""
        peak = _engine.peak_of(block)
        if not math.isfinite(peak):
            raise AudioError("the audio holds NaN or infinite samples")
        self._peak = max(self._peak, peak)
        self._length += block.shape[1]
        self._clipped += _count_clipped(block, self._peak)

    @property
    def full_scale(self) -> float:
        """1, unless the values are those of integers that were cast to float without scaling."""
        return _full_scale(self._peak)

    @property
    def clipped(self) -> float:
        """The share of clipped samples in the worst channel."""
        return self._clipped / self._length
