"""Named arrays and a versioned JSON header in one file that is mapped into memory, not parsed."""

import json
import math
import mmap
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elocute.files import StrPath, replacing
from elocute.models import store

_MAGIC = b"ELOCUTE\0"
_OPENING = struct.Struct("<8sII")  # the magic, the CRC-32 of what follows, the header's length
_ALIGNMENT = 64
_TYPES = {"f": "<f4", "i": "<i4"}


def save(
    path: StrPath, kind: str, settings: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write floats and integers in 32 bits, atomically: a reader's mapping stays as it was."""
    table, pieces, offset = {}, [], 0
    for name, given in arrays.items():
        array = np.ascontiguousarray(given, _TYPES[given.dtype.kind])
        table[name] = {"type": array.dtype.str, "shape": array.shape, "offset": offset}
        pieces += [array.ravel().data, memoryview(bytes(-array.nbytes % _ALIGNMENT))]
        offset += array.nbytes + len(pieces[-1])
    header = json.dumps(store.new_header(kind, settings) | {"arrays": table}).encode()
    header += b" " * (-(_OPENING.size + len(header)) % _ALIGNMENT)
    checksum = zlib.crc32(header)
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    with replacing(path) as file:
        file.writelines([_OPENING.pack(_MAGIC, checksum, len(header)), header, *pieces])


def load(path: StrPath, kind: str) -> store.Stored:
    """The arrays are read-only views of the file, which stays mapped while any of them lives."""
    with store.reading(path):
        with Path(path).open("rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        if len(data) < _OPENING.size or data[: len(_MAGIC)] != _MAGIC:
            raise ValueError("it does not start as one")
        _, checksum, length = _OPENING.unpack_from(data)
        body = data[_OPENING.size :]
        header = json.loads(bytes(body[:length]))
        settings = store.settings_in(header, path, kind)
        if zlib.crc32(body) != checksum:
            raise ValueError("its checksum is wrong")
        arrays = {name: _view(body[length:], **at) for name, at in dict(header["arrays"]).items()}
        return store.Stored(settings, arrays)


def _view(data: memoryview, type: str, shape: list[int], offset: int) -> NDArray[Any]:
    if type not in _TYPES.values():
        raise ValueError(f"it has an array of the type {type!r}")
    return np.frombuffer(data, type, math.prod(shape), offset).reshape(shape)
