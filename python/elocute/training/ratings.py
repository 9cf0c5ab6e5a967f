"""Read the raters' marks in a manifest's rows, for calibration and evaluation."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from elocute.batch import Row
from elocute.errors import ManifestError, TextError
from elocute.text import tokenize

TOP_MARK, TOP_PHONE_MARK = 10, 2
_OLDEST = 150
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")


@dataclass(frozen=True, slots=True)
class WordRating:
    """`accuracy` is out of 10. `phones_accuracy` has a mark out of 2 for each of `phones`."""

    accuracy: float | None = None
    phones: tuple[str, ...] | None = None
    phones_accuracy: tuple[float, ...] | None = None


@dataclass(frozen=True, slots=True)
class Rating:
    """A row's marks out of 10, None where it has none. `words` is empty or has every word."""

    row: Row
    accuracy: float | None
    fluency: float | None
    prosody: float | None
    overall: float | None
    words: tuple[WordRating, ...]
    speaker: str | None
    age: float | None

    @property
    def word_mean(self) -> float | None:
        """The mean accuracy of the words that are rated."""
        marks = [word.accuracy for word in self.words if word.accuracy is not None]
        return sum(marks) / len(marks) if marks else None

    def row_with_phones(self, given: bool = True) -> Row:
        """The row with its audio paired with the raters' own phones, or None, for a batch."""
        phones = [word.phones for word in self.words] if given and self.words else None
        return replace(self.row, audio=(self.row.audio, phones))

    @property
    def is_rated(self) -> bool:
        """Whether there is any mark at all."""
        sentence = self.accuracy, self.fluency, self.prosody, self.overall, self.word_mean
        return any(m is not None for m in sentence) or any(w.phones_accuracy for w in self.words)


def has_marks(rows: Iterable[Row]) -> bool:
    """Whether any row is rated. Raises `ManifestError` for a bad mark."""
    return any(_checked(row).is_rated for row in rows)


def _checked(row: Row) -> Rating:
    try:
        return _rating(row)
    except ValueError as error:
        raise ManifestError(f"row {row.id!r}: {error}") from None


def read_ratings(rows: Iterable[Row]) -> list[Rating]:
    """One rating per row, in order. Raises `ManifestError` for a bad mark, or if none is given."""
    ratings = list(map(_checked, rows))
    if not any(rating.is_rated for rating in ratings):
        raise ManifestError(
            "no row is rated: give 'accuracy', 'fluency', 'prosody' or 'overall' out of 10,"
            " or 'words'"
        )
    return ratings


def _rating(row: Row) -> Rating:
    fields = row.fields
    speaker = fields.get("speaker")
    return Rating(
        row,
        _mark(fields, "accuracy"),
        _mark(fields, "fluency"),
        _mark(fields, "prosody", "prosodic"),
        _mark(fields, "overall", "total"),
        _words(row),
        None if _blank(speaker) else str(speaker).strip(),
        _mark(fields, "age", top=_OLDEST),
    )


def _words(row: Row) -> tuple[WordRating, ...]:
    words = []
    for number, entry in enumerate(list_field(row.fields, "words"), 1):
        try:
            words.append(_word(entry))
        except ValueError as error:
            raise ValueError(f"word {number}: {error}") from None
    try:
        expected = len(tokenize(row.text)) if words else 0
    except TextError:
        return tuple(words)  # the row fails when it is scored, and is reported then
    if len(words) != expected:
        raise ValueError(f"'words' has {len(words)} entries, but the text has {expected} words")
    return tuple(words)


def _word(entry: Any) -> WordRating:
    if not isinstance(entry, Mapping):
        raise ValueError(f'expected an object such as {{"accuracy": 8}}, not {entry!r:.40}')
    fields = {str(name).strip().lower(): value for name, value in entry.items()}
    given = fields.get("phones")
    phones = given.split() if isinstance(given, str) else list_field(fields, "phones")
    if not all(isinstance(phone, str) for phone in phones):
        raise ValueError("'phones' must be a list of phone names")
    marks = [
        _number(mark, "phones_accuracy", TOP_PHONE_MARK)
        for mark in list_field(fields, "phones_accuracy")
    ]
    if marks and len(marks) != len(phones):
        raise ValueError(f"it has {len(phones)} 'phones' but {len(marks)} 'phones_accuracy' marks")
    return WordRating(_mark(fields, "accuracy"), tuple(phones) or None, tuple(marks) or None)


def list_field(fields: Mapping[str, Any], name: str) -> list[Any]:
    """A list, which a table holds as JSON in one cell."""
    value = fields.get(name)
    if _blank(value):
        return []
    try:
        found = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, list | tuple):
        raise ValueError(f"{name!r} must be a JSON list, not {value!r:.40}")
    return list(found)


def _mark(fields: Mapping[str, Any], *names: str, top: int = TOP_MARK) -> float | None:
    marks = {_number(fields[name], name, top) for name in names if not _blank(fields.get(name))}
    if len(marks) > 1:
        raise ValueError(f"{names[0]!r} and {names[1]!r} name the same mark, but differ")
    return marks.pop() if marks else None


def _number(value: Any, name: str, top: int) -> float:
    text = str(value).strip()
    if _NUMBER.fullmatch(text) and 0 <= (number := float(text.replace(",", "."))) <= top:
        return number
    raise ValueError(f"{name!r} must be a number from 0 to {top}, not {value!r:.40}")


def _blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
