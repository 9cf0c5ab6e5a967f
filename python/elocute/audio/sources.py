"""Present a path, bytes or a file object as one seekable file that starts with the audio."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import IO, TypeAlias, cast

from elocute.cancellation import checkpoint
from elocute.errors import AudioError
from elocute.files import StrPath

Encoded: TypeAlias = (
    StrPath | bytes | bytearray | memoryview | IO[bytes] | io.RawIOBase | io.BufferedIOBase
)

_CHUNK_BYTES = 1 << 16
_MEMORY_BYTES = 16 << 20
_MAX_STREAM_BYTES = 6 << 30  # above two hours of 96 kHz 32-bit stereo


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A part of an audio file, in seconds. An `end` of None is the end of the file."""

    path: StrPath
    start: float
    end: float | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.start < (math.inf if self.end is None else self.end):
            raise AudioError(f"an excerpt cannot run from {self.start} to {self.end} seconds")


@contextmanager
def opened(audio: Encoded) -> Iterator[IO[bytes]]:
    """Open the audio. A file object is read from where it stands to its end, not closed.

    The result is always one of Python's built-in files. FFmpeg calls it back, and an error or a
    Ctrl-C in a `read` written in Python would be printed or lost there.
    """
    with ExitStack() as stack:
        if isinstance(audio, bytes | bytearray | memoryview):
            yield io.BytesIO(bytes(audio))
        elif isinstance(audio, str | os.PathLike):
            yield _seekable(stack.enter_context(_open_path(os.fspath(audio))), stack)
        elif isinstance(audio, io.TextIOBase):
            raise AudioError("the audio file is open in text mode: open it with 'rb'")
        elif iscoroutinefunction(getattr(audio, "read", None)):
            raise AudioError("the audio file is asynchronous: pass `await file.read()`")
        elif hasattr(audio, "read"):
            yield _seekable(audio, stack)
        else:
            raise AudioError(
                "audio must be a path, bytes, a binary file object or a NumPy array, "
                f"not {type(audio).__name__}"
            )


def _open_path(path: str) -> IO[bytes]:
    try:
        return open(path, "rb")  # noqa: PTH123 - making a Path costs more than opening it
    except (OSError, ValueError) as error:
        cause = "it is a directory" if os.path.isdir(path) else getattr(error, "strerror", error)  # noqa: PTH112
        raise AudioError(f"cannot open the audio file {path[:300]!r}: {cause}") from error


def _seekable(file: IO[bytes] | io.RawIOBase | io.BufferedIOBase, stack: ExitStack) -> IO[bytes]:
    """The file itself if FFmpeg can use it; else a copy of its rest, on disk when that is large."""
    raw = file.raw if isinstance(file, io.BufferedReader | io.BufferedRandom) else file
    if type(raw) in (io.FileIO, io.BytesIO) and file.seekable() and file.tell() == 0:
        stack.callback(file.seek, 0, io.SEEK_END)
        return cast("IO[bytes]", file)
    copy: IO[bytes] = io.BytesIO()
    while chunk := file.read(_CHUNK_BYTES):
        checkpoint()
        copy.write(chunk)
        if isinstance(copy, io.BytesIO) and copy.tell() > _MEMORY_BYTES:
            import tempfile

            held, copy = copy.getvalue(), stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            copy.write(held)
        if copy.tell() > _MAX_STREAM_BYTES:
            raise AudioError(f"the audio stream is too long: over {_MAX_STREAM_BYTES >> 30} GiB")
    copy.seek(0)
    return copy
