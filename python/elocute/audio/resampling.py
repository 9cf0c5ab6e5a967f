"""Change the rate of mono audio, block by block, with FFmpeg's resampler."""

from collections.abc import Iterable, Iterator

import numpy as np

from elocute.audio.recording import Samples


def resample(blocks: Iterable[Samples], rate: int, target_rate: int) -> Iterator[Samples]:
    """Yield the same audio at `target_rate`, with no delay added."""
    if rate == target_rate:
        yield from blocks
        return
    import av

    resampler = av.AudioResampler(rate=target_rate, threads=1)

    def convert(frame: av.AudioFrame | None) -> Iterator[Samples]:
        for output in resampler.resample(frame):
            yield np.frombuffer(memoryview(output.planes[0]), np.float32, output.samples)

    for block in blocks:
        frame = av.AudioFrame.from_ndarray(block[np.newaxis], format="fltp", layout="mono")
        frame.sample_rate = rate
        yield from convert(frame)
    yield from convert(None)
