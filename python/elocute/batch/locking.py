"""Hold a file for one writer, in a way that ends with the process however that ends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from elocute.errors import ManifestError

_held: set[FileIO] = set()


@contextmanager
def exclusive(path: Path) -> Iterator[FileIO]:
    """Open or create `path`, unbuffered, to read and append. Refuse if another run has it."""
    if os.name != "posix":
        raise ManifestError("a resumable output needs Linux or macOS: print JSON to a file instead")
    import fcntl

    if path.exists() and not path.is_file():
        raise ManifestError(f"the output {path} must be a regular file")
    with path.open("a+b", buffering=0) as file:
        _held.add(file)
        try:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # The last holder may have replaced the file between our open and our lock.
                ours = os.path.samestat(os.fstat(file.fileno()), path.stat())
            except BlockingIOError:
                ours = False
            if not ours:
                raise ManifestError(f"another run is writing {path}")
            yield file
        finally:
            _held.discard(file)


def _close_in_child() -> None:
    """A forked worker shares the lock, and would keep it after its parent is killed."""
    while _held:
        _held.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_in_child)
