"""Load any supported audio as mono samples at one rate."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.audio.arrays import array_blocks, as_channels, check_rate
from elocute.audio.levels import LevelMeter
from elocute.audio.mixing import mix_down
from elocute.audio.recording import BLOCK_LENGTH, Block, Recording, Samples
from elocute.audio.resampling import resample
from elocute.audio.sources import Encoded, Excerpt, opened
from elocute.errors import AudioError, TimeLimitError

Audio: TypeAlias = Encoded | Excerpt | NDArray[Any]


def load(audio: Audio, sample_rate: int | None, target_rate: int) -> Recording:
    """Decode `audio`, mix it to mono and resample it to `target_rate`, or raise `AudioError`.

    An array needs `sample_rate`. A file has its own, with which `sample_rate` must agree if given.

    >>> load(np.zeros((2, 48000), np.int16), 48000, 16000).samples.shape
    (16000,)
    """
    if isinstance(audio, np.ndarray):
        return _load_array(np.asarray(audio), check_rate(sample_rate), target_rate)
    from av import FFmpegError

    from elocute.audio.decoding import file_blocks
    from elocute.audio.excerpts import excerpt_blocks

    try:
        if isinstance(audio, Excerpt):
            return _convert(excerpt_blocks(audio, sample_rate), target_rate)
        with opened(audio) as file, closing(file_blocks(file, sample_rate)) as blocks:
            return _convert(blocks, target_rate)
    except TimeLimitError:  # also an OSError
        raise
    except (OSError, ValueError, FFmpegError) as error:
        raise AudioError(f"cannot read the audio: {error}") from error


def _load_array(array: NDArray[Any], rate: int, target_rate: int) -> Recording:
    channels = as_channels(array, rate)
    blocks = array_blocks(channels, rate)
    if len(channels) == 1 and rate == target_rate:  # nothing to mix or resample
        ready = array.dtype == np.float32 and array.flags.aligned
        if ready or array.size <= BLOCK_LENGTH:  # and nothing to join
            meter = LevelMeter()
            for block in blocks:
                meter.add(block.samples)
            if meter.full_scale == 1:
                whole = array if ready else block.samples
                samples = whole if whole.ndim == 1 else whole.ravel()
                return Recording(np.ascontiguousarray(samples), rate, meter.clipped)
            blocks = array_blocks(channels, rate)
    return _convert(blocks, target_rate)


def _convert(blocks: Iterable[Block], target_rate: int) -> Recording:
    meter = LevelMeter()

    def metered(run: Iterable[Block]) -> Iterator[Samples]:
        for block in run:
            meter.add(block.samples)
            yield block.samples

    output = bytearray()  # grows in place, where joining pieces would need twice the memory
    # Files that were joined end to end can change their rate or channels midway.
    for (rate, _), run in groupby(blocks, lambda block: (block.rate, len(block.samples))):
        for piece in resample(mix_down(metered(run)), rate, target_rate):
            output += piece.data
    if not output:
        raise AudioError("the audio is empty: it holds no samples, or too few to resample")
    samples = np.frombuffer(output, np.float32)
    if meter.full_scale != 1:
        samples /= meter.full_scale
    return Recording(samples, target_rate, meter.clipped)
