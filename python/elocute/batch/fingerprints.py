"""Short digests that tell whether a stored result still belongs to its row and settings."""

import hashlib
import os
from pathlib import Path

from elocute.audio import Excerpt
from elocute.batch.records import Row


def settings_fingerprint(settings: str) -> str:
    """A digest of the caller's description of the work."""
    return _digest(ascii(settings).encode())


def row_fingerprint(row: Row) -> str:
    """A digest of all that the work is given."""
    return _digest(ascii((_audio_identity(row.audio), str(row.text))).encode())


def _audio_identity(audio: object) -> object:
    if isinstance(audio, Excerpt):
        return _audio_identity(audio.path), audio.start, audio.end
    if isinstance(audio, str | os.PathLike):
        # Reading every file here would make one process the bottleneck of a cluster.
        path = Path(audio).absolute()
        try:
            status = path.stat()
        except (OSError, ValueError):
            return str(path)
        return str(path), status.st_size, status.st_mtime_ns
    try:
        view = memoryview(audio)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        # An open file cannot be identified without consuming it, so it never matches.
        return os.urandom(16)
    return view.format, view.shape, _digest(view if view.c_contiguous else view.tobytes())


def _digest(data: bytes | memoryview) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
