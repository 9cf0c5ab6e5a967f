"""A loaded recording, the blocks that it is made from, and the limits on both."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.errors import AudioError

Samples: TypeAlias = NDArray[np.float32]

MAX_SECONDS = 2 * 60 * 60
MIN_RATE = 8_000
MAX_RATE = 96_000
MAX_CHANNELS = 32
# Samples per channel that are converted at a time, which bounds memory and the wait for a timeout.
BLOCK_LENGTH = 1 << 17


@dataclass(frozen=True, eq=False)
class Recording:
    """Mono audio, nominally in -1..1. `samples` may be the caller's array: never write to it."""

    samples: Samples
    sample_rate: int
    clipped: float = 0.0  # share of the worst channel's samples, before mixing and resampling

    @property
    def duration(self) -> float:
        """Length in seconds."""
        return len(self.samples) / self.sample_rate


class Block(NamedTuple):
    """A stretch of the source, with all its channels and at its own rate."""

    samples: Samples  # [channels, length]
    rate: int


def check_limits(rate: float, channels: int) -> None:
    """Refuse a sample rate or a number of channels that is not supported."""
    if not MIN_RATE <= rate <= MAX_RATE:
        raise AudioError(f"the sample rate is {rate} Hz; it must be {MIN_RATE} to {MAX_RATE} Hz")
    if channels > MAX_CHANNELS:
        raise AudioError(f"the audio has {channels} channels; the limit is {MAX_CHANNELS}")


def check_duration(seconds: float) -> None:
    """Refuse audio that is known to last at least `seconds`, if that is past the limit."""
    if seconds > MAX_SECONDS:
        raise AudioError(
            f"the audio is too long: the limit is {MAX_SECONDS / 3600:g} hours; split it into parts"
        )
