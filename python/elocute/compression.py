"""Read and write files that may be compressed with gzip."""

import gzip
import zlib
from collections.abc import Iterable
from io import BufferedReader
from pathlib import Path

from elocute.files import StrPath, replacing

READ_ERRORS = OSError, EOFError, zlib.error


def unpacked(file: BufferedReader) -> BufferedReader | gzip.GzipFile:
    """The file's content, whatever its name."""
    return gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def write_blocks(blocks: Iterable[bytes], path: StrPath) -> None:
    """Replace `path` atomically by these bytes, compressed if its name ends in .gz."""
    with replacing(path) as file:
        if Path(path).suffix.lower() != ".gz":
            file.writelines(blocks)
            return
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
            packed.writelines(blocks)
