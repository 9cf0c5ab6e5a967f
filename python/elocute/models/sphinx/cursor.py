"""Walk through a binary model file, turning any shortfall into a `ModelError`."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from elocute.errors import ModelError


def read_bytes(path: Path) -> bytes:
    """The whole file."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror or error}") from error


class Cursor:
    """A position in a file whose numbers are little-endian until `big_endian` is set."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = read_bytes(path)
        self.at = 0
        self.big_endian = False

    def error(self, complaint: str) -> ModelError:
        return ModelError(f"{self.path}: {complaint}")

    def array(self, dtype: DTypeLike, count: int) -> NDArray[Any]:
        ordered = np.dtype(dtype).newbyteorder(">" if self.big_endian else "<")
        if count < 0 or self.at + count * ordered.itemsize > len(self.data):
            raise self.error("the file is truncated or its header is damaged")
        values = np.frombuffer(self.data, ordered, count, self.at)
        self.at += values.nbytes
        return values

    def integers(self, count: int) -> list[int]:
        values: list[int] = self.array(np.int32, count).tolist()
        return values

    def until(self, terminator: bytes) -> str:
        """The text before the terminator, which is passed too."""
        end = self.data.find(terminator, self.at)
        if end < 0:
            raise self.error("the file is truncated or is not of this kind")
        text, self.at = self.data[self.at : end], end + len(terminator)
        return text.decode(errors="replace")

    def expect_end(self) -> None:
        if self.at != len(self.data):
            raise self.error("the file's length does not match its header")
