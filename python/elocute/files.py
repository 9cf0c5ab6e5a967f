"""Write a file so that readers see its old content or its new content, never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from elocute.errors import OptionError

StrPath: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` when the block ends without error."""
    target = Path(path).resolve()
    temporary = target.with_name(f".{target.name}.{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if target.is_file():  # a private file stays private
                temporary.chmod(target.stat().st_mode & 0o777)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: StrPath, text: str) -> None:
    """Replace the file in one step."""
    with replacing(path) as file:
        file.write(encoded(text))


def encoded(text: str) -> bytes:
    """UTF-8. A stray byte from a command line or a file name becomes a question mark."""
    return text.encode(errors="replace")


def check_output(output: Path, *others: Path | str | None) -> None:
    """Refuse before the long work, not after it."""
    target = Path(os.path.realpath(output))
    replaceable = output.is_file() or not (output.exists() or str(output) == "-")
    if not (replaceable and target.parent.is_dir() and os.access(target.parent, os.W_OK)):
        raise OptionError(f"cannot write {output}: it must be a file in a writable folder")
    if any(path and os.path.realpath(path) == str(target) for path in others):
        raise OptionError(f"{output} is one of the inputs or outputs already: choose another name")
