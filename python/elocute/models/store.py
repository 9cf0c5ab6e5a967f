"""Our own stored models: named arrays and a versioned JSON header in one NumPy archive."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.errors import ModelError
from elocute.files import StrPath, replacing

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "data"
# zipfile raises RuntimeError where a damaged flag asks for a password or an unknown compression.
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, TypeError, ValueError


class Stored(NamedTuple):
    """What `load` read."""

    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def save(
    path: StrPath, kind: str, settings: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write a model atomically. `kind` says what it is, so that `load` can refuse another."""
    header = json.dumps({"format": FORMAT_VERSION, "kind": kind, "settings": settings})
    members: dict[str, Any] = {"header": np.frombuffer(header.encode(), np.uint8), **arrays}
    with replacing(path) as file:
        np.savez_compressed(file, **members)


def load(path: StrPath, kind: str) -> Stored:
    """Read what `save` wrote. Nothing is unpickled."""
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        version, found, settings = int(header["format"]), header["kind"], header["settings"]
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise ModelError(f"{path} is damaged or is not an elocute file: {error}") from error
    if version > FORMAT_VERSION:
        raise ModelError(f"{path} has format version {version}: upgrade elocute to read it")
    if found != kind:
        raise ModelError(f"{path} holds {found!r} weights, but {kind!r} weights are needed here")
    return Stored(settings, arrays)
