"""Decode an audio file into blocks with FFmpeg, which is given no way to open anything else."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import groupby
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from elocute.audio import mp3
from elocute.audio.arrays import to_float
from elocute.audio.containers import check_framing, cut_off, is_wav, read_at
from elocute.audio.recording import BLOCK_LENGTH, Block, check_duration, check_limits
from elocute.cancellation import checkpoint
from elocute.errors import AudioError

_OPTIONS = {
    "format_whitelist": "wav,flac,mp3,ogg,matroska,mov",
    "protocol_whitelist": "none",
    "max_probe_packets": "1",
}
# Bytes in a packet. Opening probes the first at a cost per byte, and the rest cost per packet.
_WAV_OPTIONS = {**_OPTIONS, "max_size": "6144"}
_DTYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}
# Once this much is decoded, the whole length is measured. Short files are spared that pass.
_MEASURE_AFTER_SECONDS = 60


def file_blocks(file: IO[bytes], sample_rate: int | None) -> Generator[Block, None, None]:
    """Yield the first audio track, checking on the way that it is whole and within the limits."""
    check_framing(file)
    with open_container(file) as container:
        seconds = 0.0
        for block in frame_blocks(decoded_frames(container), sample_rate):
            before, seconds = seconds, seconds + block.samples.shape[1] / block.rate
            if before < _MEASURE_AFTER_SECONDS <= seconds:
                _check_whole_duration(file)
            check_duration(seconds)
            yield block
        _check_complete(container, file, seconds)


def open_container(file: IO[bytes]) -> InputContainer:
    """Open a file that has an audio track in one of the allowed formats."""
    kind, options = ("wav", _WAV_OPTIONS) if is_wav(read_at(file, 0, 12)) else (None, _OPTIONS)
    file.seek(0)
    try:
        container = av.open(file, "r", kind, container_options=options)
    except av.FFmpegError as error:
        raise AudioError(
            "the file is not WAV, FLAC, MP3, Ogg, WebM or M4A audio, or its header is damaged or "
            "cut off (pass bare samples as a NumPy array)"
        ) from error
    tracks = container.streams.audio
    if not tracks or tracks[0].codec_context is None:
        container.close()
        raise AudioError("the audio codec is unknown" if tracks else "the file has no audio track")
    tracks[0].codec_context.thread_count = 1  # threads would not survive a fork
    return container


def frame_blocks(frames: Iterator[av.AudioFrame], sample_rate: int | None) -> Iterator[Block]:
    """Join frames into blocks. Their rate must be `sample_rate`, if that is given."""
    runs = groupby(frames, lambda frame: (frame.rate, frame.format.name, frame.layout))
    try:
        for (rate, _, layout), run in runs:
            check_limits(rate, layout.nb_channels)
            if sample_rate not in (None, rate):
                raise AudioError(
                    f"sample_rate is {sample_rate!r}, but the file is at {rate} Hz: "
                    "leave it out for files"
                )
            queue = av.AudioFifo()
            for frame in run:
                frame.pts = None  # or the queue refuses the uneven timestamps of live recordings
                queue.write(frame)
                while queue.samples >= BLOCK_LENGTH and (full := queue.read(BLOCK_LENGTH)):
                    yield _block(full, rate)
            if rest := queue.read():
                yield _block(rest, rate)
    except av.FFmpegError as error:
        raise AudioError(f"the audio file is damaged or cut off: {error.strerror}") from error


def decoded_frames(container: InputContainer) -> Generator[av.AudioFrame, None, None]:
    """The first audio track, from where the container stands."""
    track = container.streams.audio[0]
    is_mp3 = container.format.name == "mp3"
    last = None
    for packet in container.demux(track):
        checkpoint()
        last = packet if packet.size else last
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            if not is_mp3:  # there, tags among the frames reach the decoder
                raise
    if is_mp3 and last is not None and track.cctx.rate:
        mp3.check_last_frame(bytes(last), track.cctx.rate)


def _block(frame: av.AudioFrame, rate: int) -> Block:
    # `frame.to_ndarray` does not know 64-bit integers.
    dtype = _DTYPES[frame.format.packed.name]
    count = frame.samples * (1 if frame.format.is_planar else frame.layout.nb_channels)
    planes = [np.frombuffer(memoryview(plane), dtype, count) for plane in frame.planes]
    samples = np.array(planes) if len(planes) > 1 else planes[0].reshape(frame.samples, -1).T
    return Block(to_float(samples), rate)


def _stated_seconds(container: InputContainer) -> float:
    track = container.streams.audio[0]
    return float((track.duration or 0) * (track.time_base or 0))


def _check_whole_duration(file: IO[bytes]) -> None:
    """Add up the packets without decoding them, since a stated duration can be absent or false."""
    position = file.tell()
    with open_container(file) as container:
        if container.format.name in ("wav", "flac"):  # too long or else cut off: refused either way
            check_duration(_stated_seconds(container))
        track = container.streams.audio[0]
        tick, ticks = float(track.time_base or 0), 0
        with suppress(av.FFmpegError):  # decoding will meet the damage and report it
            for packet in container.demux(track):
                checkpoint()
                ticks += packet.duration or 0
                check_duration(ticks * tick - 1)  # a second's allowance for the codec's padding
    file.seek(position)


def _check_complete(container: InputContainer, file: IO[bytes], seconds: float) -> None:
    """FLAC and MP3 have no sizes to check, but their first frame may state the duration."""
    kind = container.format.name
    if kind == "flac":
        stated = _stated_seconds(container)
    elif kind == "mp3" and (rate := container.streams.audio[0].cctx.rate):
        stated = mp3.least_seconds(file, rate)
    else:
        return
    if seconds < stated - 1e-6:  # less than a sample, more than rounding
        raise cut_off(f"it holds {seconds:.2f} seconds, and its header promises {stated:.2f}")
