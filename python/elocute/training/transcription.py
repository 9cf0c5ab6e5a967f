"""Measure a recogniser's word error rate on a manifest's texts."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from elocute import batch
from elocute.errors import ModelError, TextError
from elocute.lexicon import Lexicon
from elocute.recognition.recognizer import Recognizer
from elocute.text import Token, tokenize
from elocute.text.characters import normalize
from elocute.training.failures import failures_of
from elocute.training.markers import without_markers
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
    """Recognise each row and compare with its text, both spelt out as they are said."""
    outcomes = list(
        batch.run(lambda audio, _: recognizer.recognize(audio), rows, jobs=jobs, progress=progress)
    )
    counts = []
    for row, outcome in zip(rows, outcomes, strict=True):
        said = "" if isinstance(outcome, batch.Failure) else outcome.text
        counts.append(spoken_errors(recognizer.listener.lexicon, without_markers(row.text), said))
    wrong = sum(count.errors > 0 for count in counts)
    return Evaluation(sum(counts, WordErrors()), len(rows), wrong, failures_of(rows, outcomes))


def spoken_errors(lexicon: Lexicon, reference: str, hypothesis: str) -> WordErrors:
    """Case, punctuation and digits aside: "Forty-two!" is "42", and both are two words."""
    heard = _spelt_out(lexicon, hypothesis, comparable(reference.replace("-", " ")))
    return count_errors(_spelt_out(lexicon, reference, heard), heard)


def _spelt_out(lexicon: Lexicon, text: str, other: Sequence[str]) -> list[str]:
    """Of the ways to read a token such as "1999", the first that the `other` words hold wins."""
    try:
        tokens = tokenize(text)
    except TextError:
        return comparable(text)
    beside, words = f" {' '.join(other)} ", []
    for token in tokens:
        ways = [way.replace("-", " ") for way in _ways(lexicon, token)]
        words += next((way for way in ways if f" {way} " in beside), ways[0]).split()
    return words


def _ways(lexicon: Lexicon, token: Token) -> list[str]:
    written = normalize(token.text).lower()
    if not written.replace("'", "").replace("-", "").isalpha():
        with suppress(TextError, ModelError):
            return [" ".join(part.text for part in way).lower() for way in lexicon.readings(token)]
    return [written]


def comparable(text: str) -> list[str]:
    """A text's words in lower case, without the punctuation around them."""
    try:
        return [normalize(token.text).lower() for token in tokenize(text)]
    except TextError:  # no words at all, or more than a prompt may have
        return text.lower().split() if any(map(str.isalnum, text)) else []
