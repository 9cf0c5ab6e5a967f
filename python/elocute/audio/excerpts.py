"""Decode a part of a long file, at a cost that follows the length of the part."""

import math
import os
import threading
import weakref
from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import lru_cache
from itertools import chain, takewhile
from pathlib import Path

import av
from av.container import InputContainer

from elocute.audio.containers import check_framing
from elocute.audio.decoding import decoded_frames, frame_blocks, open_container
from elocute.audio.recording import Block, check_duration
from elocute.audio.sources import Excerpt, opened
from elocute.errors import AudioError

_RUN_UP = 1.0  # seconds decoded before the start, in which a lossy codec settles
_OVERSHOOT = 0.5  # seconds by which a stated end may lie past the real one
_FILES_PER_THREAD = 4


class _Reader:
    """A file that stays open, because MP3 and live WebM get their index only by being read."""

    def __init__(self, path: Path, _version: object) -> None:
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        self._file = stack.enter_context(opened(path))
        check_framing(self._file)
        self._container = open_container(self._file)
        with closing(decoded_frames(self._container)) as frames:
            first = next(frames, None)
        self.origin = (first and first.time) or 0.0  # the file's clock at its first sample

    def container(self) -> InputContainer:
        """One whose output will not depend on what was decoded before."""
        if self._container.streams.audio[0].codec_context.name == "aac":
            self._container = open_container(self._file)  # a seek leaves its noise generator be
        return self._container


class _Readers(threading.local):
    def __init__(self) -> None:
        self.get = lru_cache(_FILES_PER_THREAD)(_Reader)


_readers = _Readers()


def excerpt_blocks(excerpt: Excerpt, sample_rate: int | None) -> Generator[Block, None, None]:
    """Yield the samples from the excerpt's start to its end."""
    path = Path(excerpt.path).absolute()
    with opened(path) as file:
        status = os.fstat(file.fileno())
    # A forked child must not move the position of a file that it shares with its parent.
    reader = _readers.get(path, (status.st_ino, status.st_size, status.st_mtime_ns, os.getpid()))
    container = reader.container()
    track = container.streams.audio[0]
    tick, origin = float(track.time_base or 1), reader.origin
    start, end = excerpt.start, math.inf if excerpt.end is None else excerpt.end
    # Only MP4 can seek to the frames that the codec needs from before time zero.
    earliest = -_RUN_UP if "mp4" in container.format.name else 0
    try:
        container.seek(math.floor(max(origin + start - _RUN_UP, earliest) / tick), stream=track)
    except (av.FFmpegError, OverflowError) as error:
        raise AudioError(f"the recording has no audio at {start:g} s") from error
    frames = takewhile(lambda frame: (frame.time or 0) - origin < end, decoded_frames(container))
    first = next(frames, None)
    reached = 0.0
    if first is not None:
        reached = (first.time or 0) - origin
        for samples, rate in frame_blocks(chain([first], frames), sample_rate):
            length = samples.shape[1]
            low, high = (round(min(max((t - reached) * rate, 0), length)) for t in (start, end))
            reached += length / rate
            check_duration(min(reached, end) - start)
            if low < high:
                yield Block(samples[:, low:high], rate)
    if reached <= start:
        raise AudioError(f"the recording has no audio at {start:g} s")
    if reached + _OVERSHOOT < end < math.inf:
        raise AudioError(f"the recording ends at {reached:.2f} s, before the excerpt's {end:g} s")
