"""Decode an audio file into blocks with FFmpeg, which is given no way to open anything else."""

from collections.abc import Generator, Iterator
from itertools import groupby
from typing import IO

import av
from av.container import InputContainer

from elocute.audio.arrays import to_float
from elocute.audio.recording import BLOCK_LENGTH, Block, check_duration, check_limits
from elocute.cancellation import checkpoint
from elocute.errors import AudioError

_OPTIONS = {
    "format_whitelist": "wav,flac,mp3,ogg,matroska,mov",
    "protocol_whitelist": "none",
    "max_probe_packets": "1",
}


def file_blocks(file: IO[bytes], sample_rate: int | None) -> Generator[Block, None, None]:
    try:
        with av.open(file, "r", container_options=_OPTIONS, metadata_errors="replace") as container:
            if not container.streams.audio:
                raise AudioError("the file has no audio track")
            seconds = 0.0
            for block in _blocks(container):
                check_limits(block.rate, len(block.samples))
                if sample_rate not in (None, block.rate):
                    raise AudioError(f"sample_rate is {sample_rate}, the file's is {block.rate}")
                seconds += block.samples.shape[1] / block.rate
                check_duration(seconds)
                yield block
    except av.FFmpegError as error:
        raise AudioError(f"the file is not audio or is damaged: {error.strerror}") from error


def _blocks(container: InputContainer) -> Iterator[Block]:
    stream = container.streams.audio[0]
    stream.codec_context.thread_count = 1
    frames = container.decode(stream)
    for (rate, *_), run in groupby(frames, lambda f: (f.rate, f.format.name, f.layout.name)):
        fifo = av.AudioFifo()
        for frame in run:
            checkpoint()
            frame.pts = None
            fifo.write(frame)
            while fifo.samples >= BLOCK_LENGTH and (full := fifo.read(BLOCK_LENGTH)):
                yield _block(full, rate)
        if rest := fifo.read():
            yield _block(rest, rate)


def _block(frame: av.AudioFrame, rate: int) -> Block:
    samples = frame.to_ndarray()
    if not frame.format.is_planar:
        samples = samples.reshape(frame.samples, -1).T
    return Block(to_float(samples), rate)
