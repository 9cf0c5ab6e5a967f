"""The immutable records that recognition returns, and their JSON form."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from elocute.results import SCHEMA, Seconds, check_schema


@dataclass(frozen=True, slots=True)
class RecognizedWord:
    """`confidence` estimates the probability that the word is right."""

    text: str
    start: Seconds
    end: Seconds
    confidence: float


@dataclass(frozen=True, slots=True)
class Alternative:
    """`score` is a natural log, to be compared only with those of the same recording."""

    text: str
    score: float


@dataclass(frozen=True, slots=True)
class Recognition:
    """What was said. `alternatives` starts with `text`; all are empty if nothing was found."""

    model: str
    duration: Seconds
    warnings: tuple[str, ...] = ()
    words: tuple[RecognizedWord, ...] = ()
    alternatives: tuple[Alternative, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def confidence(self) -> float:
        """The mean of the words' confidences, or 0 without words."""
        return round(sum(word.confidence for word in self.words) / max(len(self.words), 1), 3)

    def to_dict(self) -> dict[str, Any]:
        """The recognition as JSON's own types."""
        return {
            "schema": SCHEMA,
            "model": self.model,
            "text": self.text,
            "confidence": self.confidence,
            "duration": self.duration,
            "warnings": list(self.warnings),
            "words": [asdict(word) for word in self.words],
            "alternatives": [asdict(alternative) for alternative in self.alternatives],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read back what `to_dict` gave. Added keys, such as a batch's `id`, are ignored."""
        check_schema(data)
        return cls(
            data["model"],
            data["duration"],
            tuple(data["warnings"]),
            tuple(RecognizedWord(**word) for word in data["words"]),
            tuple(Alternative(**alternative) for alternative in data["alternatives"]),
        )
