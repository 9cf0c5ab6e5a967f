"""The immutable records that `compare` returns, and their JSON form."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from elocute.results import SCHEMA, Alignment, Displayed, Seconds, Word

PITCH_STEP: Seconds = 0.01


@dataclass(frozen=True, slots=True)
class Fit:
    """The line `learner = slope * reference + intercept` through so many points."""

    slope: float
    intercept: float
    correlation: float
    points: int


@dataclass(frozen=True, slots=True)
class Difference:
    """How the learner's word with this `index` departs from the reference's, tempo and key aside.

    `amount` is a ratio of durations, at least 1, for "longer" and "shorter"; seconds after the word
    for "more_pause" and "less_pause"; and semitones for the rest.
    """

    index: int
    text: str
    kind: Literal[
        "longer", "shorter", "more_pause", "less_pause", "higher", "lower", "rises", "falls"
    ]
    amount: float


@dataclass(frozen=True, slots=True)
class Details:
    """What lies behind the scores. `reasons` says, by a score's name, why it is None."""

    word_rhythm: int | None = None
    formant_timbre: int | None = None
    tempo: float | None = None  # the learner's speed over the reference's, pauses aside
    key: float | None = None  # semitones from the reference's median pitch up to the learner's
    phone_fit: Fit | None = None
    word_fit: Fit | None = None
    pitch_fit: Fit | None = None
    likelihood_ratio: float | None = None  # natural log, per frame
    formant_distance: float | None = None  # semitones
    differences: tuple[Difference, ...] = ()  # the largest first
    reasons: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Rendition:
    """One of the two readings. `words` is empty if the text could not be aligned with it.

    `hz[i]` is the pitch at `(i + 0.5) * PITCH_STEP` seconds, or 0 where unvoiced.
    """

    duration: Seconds
    warnings: tuple[str, ...]
    words: tuple[Word, ...]
    median_hz: float | None
    hz: tuple[float, ...] = field(repr=False)

    @property
    def times(self) -> list[Seconds]:
        """When each value of `hz` was measured."""
        return [round((i + 0.5) * PITCH_STEP, 3) for i in range(len(self.hz))]


@dataclass(frozen=True, slots=True)
class Comparison(Displayed):
    """How closely a learner imitated a reference, from 0 to 100, or None if it cannot be told."""

    model: str
    text: str
    rhythm: int | None
    intonation: int | None
    timbre: int | None
    details: Details
    learner: Rendition = field(repr=False)
    reference: Rendition = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON's own types."""
        details = asdict(self.details)
        return {
            "schema": SCHEMA,
            "model": self.model,
            "text": self.text,
            "rhythm": self.rhythm,
            "intonation": self.intonation,
            "timbre": self.timbre,
            "details": {**details, "differences": list(details["differences"])},
            "learner": self._written(self.learner),
            "reference": self._written(self.reference),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read back what `to_dict` gave."""

        def rendition(side: Mapping[str, Any]) -> Rendition:
            timed = Alignment.from_dict({**data, **side})
            curve = side["pitch"]
            return Rendition(
                timed.duration, timed.warnings, timed.words, curve["median_hz"], tuple(curve["hz"])
            )

        details = dict(data["details"])
        for name in "phone_fit", "word_fit", "pitch_fit":
            details[name] = details[name] and Fit(**details[name])
        details["differences"] = tuple(Difference(**entry) for entry in details["differences"])
        return cls(
            data["model"],
            data["text"],
            data["rhythm"],
            data["intonation"],
            data["timbre"],
            Details(**details),
            rendition(data["learner"]),
            rendition(data["reference"]),
        )

    def _written(self, side: Rendition) -> dict[str, Any]:
        timed = Alignment(self.model, side.duration, side.warnings, side.words).to_dict()
        return {
            **{name: timed[name] for name in ("duration", "warnings", "words")},
            "pitch": {"step": PITCH_STEP, "median_hz": side.median_hz, "hz": list(side.hz)},
        }
