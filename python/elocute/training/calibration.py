"""Refit the heads of the learned or the posterior method to a user's own ratings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute import batch
from elocute.audio import Audio
from elocute.errors import ManifestError, OptionError
from elocute.files import StrPath, check_output
from elocute.lexicon.extra import Extra
from elocute.logistic import sigmoid
from elocute.recognition.listener import Listener
from elocute.recognition.prompt import Phones, Prompt
from elocute.scoring.learned import METHODS, LearnedMethod, weights
from elocute.scoring.learned.evidence import Floats
from elocute.scoring.learned.rater import SENTENCE_OUTPUTS, ByLevel, Level
from elocute.training.failures import failures_of, first_failure
from elocute.training.ratings import TOP_MARK, TOP_PHONE_MARK, Rating, read_ratings

FEWEST_RATINGS = 10  # of one kind, for that score to be refitted
# How firmly the shipped scale and offset, and the shipped weights, are held. A few ratings can
# make the scores stricter or milder; it takes hundreds to change what they attend to.
_SCALE_STIFFNESS, _WEIGHT_STIFFNESS = 0.003, 10.0

Doubles = NDArray[np.float64]


class Report(NamedTuple):
    """How many ratings each refitted score used, and the error of each unusable row, by its id."""

    counts: dict[str, int]
    failures: dict[str, str]


@dataclass(frozen=True)
class _Units:
    """The hidden units of one recording, and which of its words they belong to."""

    hidden: ByLevel
    words: list[int]
    lengths: list[int]
    complete: bool


def calibrate(
    rows: Iterable[batch.Row],
    output: StrPath,
    *,
    method: str = "learned",
    lexicon: Extra | None = None,
    dictionary: StrPath | None = None,
    jobs: int | None = None,
    progress: Callable[[batch.Progress], object] | None = None,
) -> Report:
    """Write a file for `Scorer(calibration=...)`. A score with too few ratings stays as shipped."""
    if method not in METHODS:
        raise OptionError(f"method must be 'learned' or 'posterior', not {method!r}")
    check_output(Path(output))
    ratings = [rating for rating in read_ratings(rows) if rating.is_rated]
    listener = Listener(None, dictionary, lexicon)
    scoring = METHODS[method](listener, None)
    with_phones = [rating.row_with_phones() for rating in ratings]
    outcomes = list(
        batch.run(partial(_listen, listener, scoring), with_phones, jobs=jobs, progress=progress)
    )

    samples: dict[tuple[Level, int], list[tuple[Floats, float]]] = {}
    for rating, units in zip(ratings, outcomes, strict=True):
        if isinstance(units, _Units):
            for level, row, item, mark in _marks(rating, units):
                if mark is not None and level in units.hidden:
                    samples.setdefault((level, row), []).append(
                        (units.hidden[level][:, item], mark)
                    )

    layers, counts = dict(scoring.rater.layers), {}
    for (level, row), found in samples.items():
        (head,) = layers[f"{level} head"]
        if len(found) >= FEWEST_RATINGS and row < len(head.bias):
            head = replace(head, weights=head.weights.copy(), bias=head.bias.copy())
            hidden, marks = (np.array(column, np.float64) for column in zip(*found, strict=True))
            head.weights[row, :, 0], head.bias[row] = _refit(
                hidden, marks, head.weights[row, :, 0], head.bias[row]
            )
            layers[f"{level} head"] = [head]
            counts[SENTENCE_OUTPUTS[row] if level == "sentence" else level] = len(found)
    failures = failures_of(with_phones, outcomes)
    if not counts:
        raise ManifestError(
            f"calibration needs at least {FEWEST_RATINGS} usable ratings of one kind"
            + first_failure(failures)
        )
    weights.save(output, method, layers)
    return Report(counts, failures)


def _listen(
    listener: Listener, scoring: LearnedMethod, item: tuple[Audio, Phones | None], text: str
) -> _Units:
    audio, phones = item
    script = scoring.plan(Prompt(text, phones))
    status, trail, evidence, _ = scoring.examine(
        script, listener.hear(audio, None, scoring.normalisation)
    )
    if evidence is None or status == "off_script":
        raise ManifestError(f"its status is {status}")
    return _Units(
        scoring.rater.hidden(evidence),
        [t.word for t in trail.takes],
        [len(t.segments) for t in trail.takes],
        len(trail.takes) == len(script.tokens),
    )


def _marks(rating: Rating, units: _Units) -> Iterable[tuple[Level, int, int, float | None]]:
    """Each mark from 0 to 1, with its level, its row of that head and its item."""
    for row, name in enumerate(SENTENCE_OUTPUTS[:-1]):
        # The head rates what was said, while a rater's overall also counts what was not.
        if (mark := getattr(rating, name)) is not None and (units.complete or name != "overall"):
            yield "sentence", row, 0, mark / TOP_MARK
    first_phone = 0
    for item, (number, length) in enumerate(zip(units.words, units.lengths, strict=True)):
        if rating.words:
            word = rating.words[number]
            yield "word", 0, item, None if word.accuracy is None else word.accuracy / TOP_MARK
            for i, mark in enumerate((word.phones_accuracy or ())[:length]):
                yield "phone", 0, first_phone + i, mark / TOP_PHONE_MARK
        first_phone += length


def _refit(
    hidden: Doubles, marks: Doubles, shipped: NDArray[np.float32], bias: float
) -> tuple[Doubles, float]:
    """Logistic regression by Newton's method, drawn towards the shipped head.

    Its inputs are the shipped logit, a constant and the centred hidden units.
    """
    logits, centre, spread = hidden @ shipped + bias, hidden.mean(axis=0), hidden.std() + 1e-9
    inputs = np.column_stack([logits, np.ones(len(marks)), (hidden - centre) / spread])
    stiffness = np.r_[
        10 * _SCALE_STIFFNESS, _SCALE_STIFFNESS, np.full(len(shipped), _WEIGHT_STIFFNESS)
    ]
    change = np.zeros(len(stiffness))
    for _ in range(50):
        predicted = sigmoid(logits + inputs @ change)
        slope = inputs.T @ (predicted - marks) + stiffness * change
        curvature = (inputs.T * np.maximum(predicted * (1 - predicted), 0.05)) @ inputs
        change -= np.linalg.solve(curvature + np.diag(stiffness), slope) / 2
    scale, offset, extra = 1 + change[0], change[1], change[2:] / spread
    return scale * shipped + extra, float(scale * bias + offset - extra @ centre)
