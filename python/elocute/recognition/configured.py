"""Pickle a decoder as the options that made it, so that no model travels between processes."""

import copy
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from elocute.models.loading import modification

_PATH_OPTIONS = (
    "model",
    "dictionary",
    "lexicon",
    "calibration",
    "native_model",
    "prominence",
    "grammar",
    "lm",
)


class Configured:
    """Unpickling calls the constructor again, which finds the model in the process's cache."""

    def __init__(self, **options: Any) -> None:
        self._options = {name: _detached(name, value) for name, value in options.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._options), ()

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self._options.items() if value is not None)
        return f"{type(self).__name__}({', '.join(given)})"

    def fingerprint(self) -> str:
        """A text that changes whenever the results could: with an option, a file or a release."""
        from importlib.metadata import version

        paths = [
            Path(v) for n, v in self._options.items() if n in _PATH_OPTIONS and isinstance(v, str)
        ]
        return f"{self!r} {[modification(path) for path in paths]} {version('elocute')}"


def _detached(name: str, value: Any) -> Any:
    """The value, safe from a change of working folder or of the caller's own mapping."""
    if isinstance(value, Mapping):
        return copy.deepcopy(dict(value))
    if name == "variants" and not isinstance(value, str | None):
        return sorted(value)
    return str(Path(value).resolve()) if name in _PATH_OPTIONS and value is not None else value
