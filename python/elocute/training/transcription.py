"""Measure a recogniser's word error rate on a manifest's texts."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from elocute import batch
from elocute.errors import TextError
from elocute.recognition.recognizer import Recognizer
from elocute.text import tokenize
from elocute.text.characters import normalize
from elocute.training.word_errors import WordErrors, count_errors


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A row that failed counts as if nothing was recognised. `failures` gives each id's error."""

    errors: WordErrors
    recordings: int
    wrong_recordings: int
    failures: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        """The evaluation as JSON's own types."""
        fields = asdict(self)
        return {"word_error_rate": round(self.errors.rate, 4), **fields.pop("errors"), **fields}


def evaluate(
    recognizer: Recognizer,
    rows: Sequence[batch.Row],
    *,
    jobs: int | None = None,
    progress: Callable[[batch.Progress], object] | None = None,
) -> Evaluation:
    """Recognise each row and compare with its text, ignoring case and punctuation."""
    outcomes = batch.run(
        lambda audio, _: recognizer.recognize(audio), rows, jobs=jobs, progress=progress
    )
    counts, failures = [], {}
    for row, outcome in zip(rows, outcomes, strict=True):
        if isinstance(outcome, batch.Failure):
            failures[row.id] = outcome.error
        said = "" if isinstance(outcome, batch.Failure) else outcome.text
        counts.append(count_errors(comparable(row.text), comparable(said)))
    wrong = sum(count.errors > 0 for count in counts)
    return Evaluation(sum(counts, WordErrors()), len(rows), wrong, failures)


def comparable(text: str) -> list[str]:
    """A text's words in lower case, without the punctuation around them."""
    try:
        return [normalize(token.text).lower() for token in tokenize(text)]
    except TextError:  # no words at all, or more than a prompt may have
        return text.lower().split() if any(map(str.isalnum, text)) else []
