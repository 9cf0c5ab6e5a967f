"""For OpenAPI, the answers whose JSON is not laid out as their records are."""

from dataclasses import dataclass

from pydantic import BaseModel

from elocute.prosody import comparison
from elocute.results import Seconds, Word
from elocute.transcripts import Alternative, RecognizedWord


class Recognition(BaseModel):
    """What was said. `alternatives` starts with `text`."""

    model: str
    text: str
    confidence: float
    duration: Seconds
    warnings: list[str]
    words: list[RecognizedWord]
    alternatives: list[Alternative]


class Pitch(BaseModel):
    """`hz[i]` is the pitch at `(i + 0.5) * step` seconds, or 0 where unvoiced."""

    step: Seconds
    median_hz: float | None
    hz: list[float]


class Rendition(BaseModel):
    """One of the two readings."""

    duration: Seconds
    warnings: list[str]
    words: list[Word]
    pitch: Pitch


@dataclass(frozen=True)
class Comparison(comparison.Comparison):
    """How closely the learner imitated the reference, from 0 to 100, or null if it is unclear."""

    learner: Rendition  # type: ignore[assignment]
    reference: Rendition  # type: ignore[assignment]
