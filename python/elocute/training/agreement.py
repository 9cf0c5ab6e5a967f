"""Measure how well a scorer agrees with raters, as Pearson's r."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from elocute import batch
from elocute.audio import Audio
from elocute.batch import Failure, Progress, Row
from elocute.recognition.prompt import Phones
from elocute.results import Result
from elocute.scoring.scorer import Scorer
from elocute.training.ratings import Rating, read_ratings

Pair: TypeAlias = tuple[float | None, float | None]  # a score, and the raters' mark
Scored: TypeAlias = Sequence[tuple[Result | Failure, Rating]]


@dataclass(frozen=True, slots=True)
class Correlation:
    """Pearson's r over `count` rated items. None if the scores or the marks do not vary."""

    r: float | None
    count: int


@dataclass(frozen=True, slots=True)
class Agreement:
    """`word_mean` sets the sentence's accuracy against the mean of its words' marks.

    `failures` has the error of each row that could not be scored, by its id. `pairs` has the
    scores and marks behind each correlation, by its name.
    """

    phone: Correlation
    word: Correlation
    accuracy: Correlation
    word_mean: Correlation
    overall: Correlation
    fluency: Correlation
    prosody: Correlation
    recordings: int
    failures: dict[str, str]
    pairs: dict[str, list[tuple[float, float]]] = field(default_factory=dict, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The record, less its `pairs`, as JSON's own types."""
        return {k: v for k, v in asdict(replace(self, pairs={})).items() if k != "pairs"}


def correlate(pairs: Iterable[Pair]) -> Correlation:
    """Items without a mark are left out. A missing score counts as 0."""
    values = np.array(_marked(pairs), float)
    if len(values) == 0 or not np.ptp(values, axis=0).all():
        return Correlation(None, len(values))
    return Correlation(float(np.corrcoef(values.T)[0, 1]), len(values))


def evaluate(
    scorer: Scorer,
    rows: Iterable[Row],
    *,
    jobs: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Agreement:
    """Score the rated rows and compare. A null score, an omitted word or a failed row counts as 0.

    Sentences and words are scored from the text alone. Phones are scored in a second pass, with the
    raters' own phones, if the method scores phones; `progress` then starts again.
    """

    def score(ratings: list[Rating], with_phones: bool) -> Scored:
        def work(item: tuple[Audio, Phones | None], text: str) -> Result:
            return scorer.score(item[0], text, phones=item[1])

        items = [rating.row_with_phones(with_phones) for rating in ratings]
        return list(zip(batch.run(work, items, jobs=jobs, progress=progress), ratings, strict=True))

    rated = [rating for rating in read_ratings(rows) if rating.is_rated or rating.row.problem]
    by_text = score(rated, with_phones=False)
    with_marks = [rating for rating in rated if any(w.phones_accuracy for w in rating.words)]
    by_phones = score(with_marks, with_phones=True) if _has_phone_scores(by_text) else []
    pairs = {
        "phone": _marked(_phone_pairs(by_phones)),
        "word": _marked(_word_pairs(by_text)),
        "word_mean": _sentences(by_text, "accuracy", "word_mean"),
        **{n: _sentences(by_text, n, n) for n in ("accuracy", "overall", "fluency", "prosody")},
    }
    return Agreement(
        **{name: correlate(found) for name, found in pairs.items()},
        pairs=pairs,
        recordings=len(rated),
        failures={
            rating.row.id: outcome.error
            for outcome, rating in (*by_text, *by_phones)
            if isinstance(outcome, Failure)
        },
    )


def _marked(pairs: Iterable[Pair]) -> list[tuple[float, float]]:
    return [(score or 0, mark) for score, mark in pairs if mark is not None]


def _has_phone_scores(scored: Scored) -> bool:
    return any(
        phone.score is not None and phone.start is not None
        for outcome, _ in scored
        if isinstance(outcome, Result)
        for word in outcome.words
        for phone in word.phones
    )


def _sentences(scored: Scored, score: str, mark: str) -> list[tuple[float, float]]:
    return _marked(
        (
            getattr(outcome.scores, score) if isinstance(outcome, Result) and outcome.scores else 0,
            getattr(rating, mark),
        )
        for outcome, rating in scored
    )


def _word_pairs(scored: Scored) -> Iterator[Pair]:
    for outcome, rating in scored:
        for i, word in enumerate(rating.words):
            yield outcome.words[i].score if isinstance(outcome, Result) else 0, word.accuracy


def _phone_pairs(scored: Scored) -> Iterator[Pair]:
    for outcome, rating in scored:
        for i, word in enumerate(rating.words):
            phones = outcome.words[i].phones if isinstance(outcome, Result) else ()
            for j, mark in enumerate(word.phones_accuracy or ()):
                yield phones[j].score if j < len(phones) else 0, mark
