"""Store and load the networks that turn evidence into scores, shipped or calibrated by a user."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from elocute.errors import ModelError
from elocute.files import StrPath
from elocute.models import network, store
from elocute.models.loading import DEFAULT_MODEL, modification
from elocute.scoring.learned.rater import Layers

Built = TypeVar("Built")


def shipped(method: str) -> Path:
    return store.SHIPPED / f"{method}-en-us.npz"


def save(path: StrPath, method: str, layers: Layers) -> None:
    settings, arrays = network.pack(layers)
    store.save(path, method, {**settings, "model": DEFAULT_MODEL}, arrays)


def load(path: StrPath | None, method: str, build: Callable[[Layers], Built]) -> Built:
    """Read a method's weights, or without a path its shipped ones, once per process."""
    file = shipped(method) if path is None else Path(path).resolve()
    built: Built = _load(file, modification(file), method, build)
    return built


@lru_cache(maxsize=8)
def _load(path: Path, _modification: object, method: str, build: Callable[[Layers], Any]) -> Any:
    stored = store.load(path, method)
    try:
        if stored.settings["model"] != DEFAULT_MODEL:
            raise ModelError(f"{path} was made for the model {stored.settings['model']!r}")
        return build(network.unpack(stored))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the weights in {path} are damaged: {error!r}") from error
