"""The immutable records that go into a batch and come out of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, Self, TypeVar

from elocute.errors import ElocuteError


class Storable(Protocol):
    """A result that can be written as a line of JSON."""

    def to_dict(self) -> dict[str, Any]: ...


ResultT = TypeVar("ResultT", bound=Storable)
Value = TypeVar("Value")  # what any work returns; only an output needs it to be storable


@dataclass(frozen=True, slots=True)
class Row:
    """One recording and its prompt.

    From a manifest, `audio` is an absolute `Path` or an `Excerpt` of one; otherwise it is whatever
    the work accepts. `fields` holds the other columns. `problem` says why the row cannot be run;
    its `audio` may then be None.
    """

    id: str
    audio: Any
    text: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class Failure:
    """What a batch yields in place of a bad row's result. `kind` names the error's class."""

    error: str
    kind: str

    @classmethod
    def of(cls, error: Exception) -> Self:
        """Our own messages stand alone. Others, such as a `KeyError`'s, need their class."""
        kind = type(error).__name__
        return cls(str(error) if isinstance(error, ElocuteError) else f"{kind}: {error}", kind)

    def to_dict(self) -> dict[str, Any]:
        """The failure as JSON's own types."""
        return {"error": self.error}


@dataclass(frozen=True, slots=True)
class Progress:
    """Rows so far. `done` includes `failed` and `resumed`; `total` is None for a generator."""

    done: int
    failed: int
    resumed: int
    total: int | None


def numbered(pairs: Iterable[tuple[Any, Any]]) -> Iterable[Row]:
    """Make rows with ids "0", "1", ... from `(audio, text)` pairs; a list stays a list."""
    rows = (_from_pair(str(index), pair) for index, pair in enumerate(pairs))
    return list(rows) if isinstance(pairs, list | tuple) else rows


def _from_pair(row_id: str, pair: Any) -> Row:
    match pair:
        case (audio, text):
            return Row(row_id, audio, text)
    return Row(row_id, None, problem=f"item {row_id} is not a pair of audio and text")
