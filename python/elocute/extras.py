"""Say which extra brings a library that is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from elocute.errors import ElocuteError


class MissingExtraError(ElocuteError, ImportError):
    """An optional part is used, and its libraries are not installed."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Put this around the imports that the extra makes possible."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{error.name} is not installed: run pip install ".[{extra}]" in elocute\'s folder'
        ) from error
