"""The immutable records that scoring and alignment return, and their JSON form."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, make_dataclass
from typing import Any, Literal, ParamSpec, Self, TypeAlias, TypeVar, cast

from elocute.errors import ManifestError

SCHEMA = 1

Seconds: TypeAlias = float
Status: TypeAlias = Literal["ok", "partial", "no_speech", "off_script"]
WordStatus: TypeAlias = Literal["correct", "mispronounced", "omitted"]
Variant: TypeAlias = Literal["spelling", "native-spelling", "native-sounds"]

Fields = ParamSpec("Fields")
Record = TypeVar("Record")


def maker(record: Callable[Fields, Record]) -> Callable[Fields, Record]:
    """A quicker way to call a frozen dataclass with slots, which sets each field by a detour.

    It fills in a twin that is not frozen, and then gives that the record's class.
    """

    def freeze(twin: Any) -> None:
        twin.__class__ = record

    same = [(f.name, f.type, field(default=f.default)) for f in fields(cast(Any, record))]
    return make_dataclass(
        record.__name__, same, namespace={"__post_init__": freeze}, repr=False, eq=False, slots=True
    )


class Displayed:
    """A record that Jupyter shows as its report."""

    __slots__ = ()

    def _repr_html_(self: Any) -> str:
        from elocute.reports.html.report import Report

        return Report(self)._repr_html_()


@dataclass(frozen=True, slots=True)
class Phone:
    """One expected sound. `heard` is the phone itself if it was right, None if it was left out."""

    phone: str
    ipa: str
    start: Seconds | None
    end: Seconds | None
    score: int | None = None
    heard: str | None = None
    heard_ipa: str | None = None


@dataclass(frozen=True, slots=True)
class Stress:
    """Syllables are a word's vowels, counted from 0. What was not judged is None.

    `heard` is `expected` unless another syllable was clearly stronger. `risk` is the chance that
    an expert would mark the stress wrong.
    """

    expected: int
    heard: int | None
    risk: float | None


@dataclass(frozen=True, slots=True)
class Word:
    """One word of the prompt: `text == prompt[span[0]:span[1]]`.

    `spoken` is set where the word is not said as written ("$5"), and `guessed` where no
    dictionary had its pronunciation. `variant` names the first-language variant that beat the word.
    `prominence` is how much it stands out, from 0 to 1.
    """

    text: str
    span: tuple[int, int]
    start: Seconds | None
    end: Seconds | None
    phones: tuple[Phone, ...]
    spoken: str | None = None
    guessed: bool = False
    status: WordStatus | None = None
    score: int | None = None
    level: int | None = None
    variant: Variant | None = None
    stress: Stress | None = None
    prominence: float | None = None

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        phones = tuple(Phone(**phone) for phone in data["phones"])
        stress = data.get("stress") and Stress(**data["stress"])
        return cls(**{**data, "span": tuple(data["span"]), "phones": phones, "stress": stress})


@dataclass(frozen=True, slots=True)
class Insertion:
    """Speech that the prompt does not call for. `text` is known only for a repetition."""

    kind: Literal["repetition", "insertion"]
    text: str | None
    start: Seconds
    end: Seconds


@dataclass(frozen=True, slots=True)
class Pause:
    """Silence after the word with the index `after`. Punctuation there makes it `expected`."""

    after: int
    start: Seconds
    end: Seconds
    expected: bool


@dataclass(frozen=True, slots=True)
class Delivery:
    """Speed, pauses and tune, from the first word to the last. What was not measured is None."""

    words_per_minute: int
    speaking_rate: float | None  # syllables a second
    articulation_rate: float | None  # the same, over the words' own time
    pauses: tuple[Pause, ...]
    median_hz: float | None
    pitch_range: float | None  # semitones
    monotone: bool | None

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "pauses": [asdict(pause) for pause in self.pauses]}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "pauses": tuple(Pause(**pause) for pause in data["pauses"])})


@dataclass(frozen=True, slots=True)
class Scores:
    """Sentence scores from 0 to 100. What the method does not measure is None."""

    overall: int
    accuracy: int
    fluency: int | None = None
    prosody: int | None = None
    completeness: int | None = None


@dataclass(frozen=True, slots=True)
class Result(Displayed):
    """How well a prompt was read. `no_speech` and `off_script` have no `scores` or `delivery`."""

    model: str
    method: str
    status: Status
    scores: Scores | None
    level: int | None
    duration: Seconds
    warnings: tuple[str, ...]
    words: tuple[Word, ...]
    insertions: tuple[Insertion, ...] = ()
    delivery: Delivery | None = None

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON's own types."""
        return {
            "schema": SCHEMA,
            "model": self.model,
            "method": self.method,
            "status": self.status,
            "scores": self.scores and asdict(self.scores),
            "level": self.level,
            "duration": self.duration,
            "warnings": list(self.warnings),
            "words": [_scored_word(word) for word in self.words],
            "insertions": [asdict(insertion) for insertion in self.insertions],
            "delivery": self.delivery and self.delivery.to_dict(),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read back what `to_dict` gave. Added keys, such as a batch's `id`, are ignored."""
        check_schema(data)
        return cls(
            data["model"],
            data["method"],
            data["status"],
            data["scores"] and Scores(**data["scores"]),
            data["level"],
            data["duration"],
            tuple(data["warnings"]),
            tuple(Word.from_dict(word) for word in data["words"]),
            tuple(Insertion(**insertion) for insertion in data["insertions"]),
            Delivery.from_dict(data["delivery"]) if data.get("delivery") else None,
        )


@dataclass(frozen=True, slots=True)
class Alignment(Displayed):
    """When each word and phone of a prompt was said."""

    model: str
    duration: Seconds
    warnings: tuple[str, ...]
    words: tuple[Word, ...]

    def to_dict(self) -> dict[str, Any]:
        """The alignment as JSON's own types."""
        return {
            "schema": SCHEMA,
            "model": self.model,
            "duration": self.duration,
            "warnings": list(self.warnings),
            "words": [
                {**_timed_word(word), "phones": [_timed_phone(phone) for phone in word.phones]}
                for word in self.words
            ],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read back what `to_dict` gave. Added keys, such as a batch's `id`, are ignored."""
        check_schema(data)
        words = tuple(Word.from_dict(word) for word in data["words"])
        return cls(data["model"], data["duration"], tuple(data["warnings"]), words)


def check_schema(data: Mapping[str, Any]) -> None:
    if data.get("schema") != SCHEMA:
        raise ManifestError(f"expected a result with schema {SCHEMA}, not {data.get('schema')!r}")


def _timed_phone(phone: Phone) -> dict[str, Any]:
    return {"phone": phone.phone, "ipa": phone.ipa, "start": phone.start, "end": phone.end}


def _timed_word(word: Word) -> dict[str, Any]:
    return {
        "text": word.text,
        "span": list(word.span),
        **({"spoken": word.spoken} if word.spoken else {}),
        "guessed": word.guessed,
        "start": word.start,
        "end": word.end,
    }


def _scored_word(word: Word) -> dict[str, Any]:
    return {
        **_timed_word(word),
        "status": word.status,
        "score": word.score,
        "level": word.level,
        "stress": word.stress
        and {
            "expected": word.stress.expected,
            "heard": word.stress.heard,
            "risk": word.stress.risk,
        },
        "prominence": word.prominence,
        **({"variant": word.variant} if word.variant else {}),
        "phones": [
            {**_timed_phone(p), "score": p.score, "heard": p.heard, "heard_ipa": p.heard_ipa}
            for p in word.phones
        ],
    }
