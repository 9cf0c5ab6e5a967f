"""Measure agreement under every fusion and sentence rule of the N-best method, in one decoding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from elocute import batch
from elocute.audio import Audio
from elocute.batch import Failure, Progress, Row
from elocute.errors import OptionError
from elocute.recognition.prompt import Prompt
from elocute.scoring.nbest import NBestMethod
from elocute.scoring.nbest.rules import FUSIONS, SENTENCE_RULES
from elocute.scoring.scorer import Scorer
from elocute.training.agreement import Correlation, correlate
from elocute.training.failures import failures_of
from elocute.training.ratings import Rating, read_ratings

Grades = tuple[list[int], list[int]]  # the words' scores and levels


@dataclass(frozen=True, slots=True)
class RuleAgreement:
    """What `evaluate` finds for a scorer with these two rules."""

    fusion: str
    sentence_rule: str
    accuracy: Correlation
    overall: Correlation
    word_mean: Correlation
    word: Correlation


@dataclass(frozen=True, slots=True)
class Comparison:
    """`failures` has the error of each row that could not be scored, by its id."""

    rules: tuple[RuleAgreement, ...]
    recordings: int
    failures: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON's own types."""
        return {**asdict(self), "rules": list(map(asdict, self.rules))}


def compare_rules(
    scorer: Scorer,
    rows: Iterable[Row],
    *,
    jobs: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Comparison:
    """The scorer's own two rules are ignored. A row that fails or has no scores counts as 0."""
    method = scorer._method
    if not isinstance(method, NBestMethod):
        raise OptionError("only method='nbest' has rules to compare")
    rated = [rating for rating in read_ratings(rows) if rating.is_rated or rating.row.problem]
    rows = [rating.row for rating in rated]
    outcomes = list(batch.run(partial(_grade, method), rows, jobs=jobs, progress=progress))
    rules: list[RuleAgreement] = []
    for fusion in FUSIONS:
        grades = [None if isinstance(o, Failure) else o.get(fusion) for o in outcomes]
        rules += _agreements(fusion, list(zip(grades, rated, strict=True)))
    return Comparison(tuple(rules), len(rated), failures_of(rows, outcomes))


def _grade(method: NBestMethod, audio: Audio, text: str) -> dict[str, Grades]:
    """By fusion. Empty without speech, or off script."""
    plan = method.plan(Prompt(text))
    presence, decoded = method.examine(plan, method.listener.hear(audio, None))
    if decoded is None:
        return {}
    return {fusion: method.grade(plan, presence, decoded, fusion) for fusion in FUSIONS}


def _agreements(
    fusion: str, graded: Sequence[tuple[Grades | None, Rating]]
) -> Iterator[RuleAgreement]:
    words = correlate(
        (grades[0][i] if grades else 0, word.accuracy)
        for grades, rating in graded
        for i, word in enumerate(rating.words)
    )
    for name, rule in SENTENCE_RULES.items():
        scored = [(round(rule(*grades)[0]) if grades else 0, rating) for grades, rating in graded]
        accuracy, overall, word_mean = (
            correlate((score, getattr(rating, mark)) for score, rating in scored)
            for mark in ("accuracy", "overall", "word_mean")
        )
        yield RuleAgreement(fusion, name, accuracy, overall, word_mean, words)
