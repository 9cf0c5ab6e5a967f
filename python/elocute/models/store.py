"""Our own stored models: named arrays and a versioned JSON header in one NumPy archive."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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
    header = json.dumps(new_header(kind, settings))
    members: dict[str, Any] = {"header": np.frombuffer(header.encode(), np.uint8), **arrays}
    with replacing(path) as file:
        np.savez_compressed(file, **members)


def load(path: StrPath, kind: str) -> Stored:
    """Read what `save` wrote. Nothing is unpickled."""
    with reading(path):
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            arrays = dict(archive)
        return Stored(settings_in(json.loads(arrays.pop("header").tobytes()), path, kind), arrays)


def new_header(kind: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT_VERSION, "kind": kind, "settings": settings}


def settings_in(header: dict[str, Any], path: StrPath, kind: str) -> dict[str, Any]:
    """A header's settings, if its version can be read and it is of this kind."""
    version, found = int(header["format"]), header["kind"]
    if version > FORMAT_VERSION:
        raise ModelError(f"{path} has format version {version}: upgrade elocute to read it")
    if found != kind:
        raise ModelError(f"{path} holds {found!r} weights, but {kind!r} weights are needed here")
    settings: dict[str, Any] = header["settings"]
    return settings


@contextmanager
def reading(path: StrPath) -> Iterator[None]:
    """Turn whatever a missing or damaged file causes into `ModelError`."""
    try:
        yield
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise ModelError(f"{path} is damaged or is not an elocute file: {error}") from error
