"""For OpenAPI, the answers whose JSON is not laid out as their records are."""

from pydantic import BaseModel

from elocute.prosody.comparison import Details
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


class Comparison(BaseModel):
    """How closely the learner imitated the reference, from 0 to 100, or null if it is unclear."""

    model: str
    text: str
    rhythm: int | None
    intonation: int | None
    timbre: int | None
    details: Details
    learner: Rendition
    reference: Rendition
