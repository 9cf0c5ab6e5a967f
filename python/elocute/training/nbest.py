"""Fit the N-best method's Bayes curves to rated recordings, and compare competitor settings."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute import batch
from elocute.audio import Audio
from elocute.batch import Failure, Progress, Row
from elocute.errors import AudioError, ManifestError
from elocute.files import StrPath, check_output
from elocute.lexicon.competitors import Selection
from elocute.lexicon.extra import Extra
from elocute.recognition.listener import Listener
from elocute.recognition.prompt import Prompt
from elocute.recognition.speech import has_speech
from elocute.scoring.method import level_of
from elocute.scoring.nbest.accent import Accent, Variants
from elocute.scoring.nbest.classes import ClassDecoder
from elocute.scoring.nbest.curves import BINS, MEASURES, Calibration, Scale, bins, word_posteriors
from elocute.scoring.nbest.measures import HYPOTHESES, Measures
from elocute.scoring.nbest.rules import FUSIONS, LEVELS, Floats
from elocute.training.agreement import correlate
from elocute.training.failures import failures_of, first_failure
from elocute.training.ratings import Rating, read_ratings

SELECTION = Selection(0.8, 1.1, 8)
SWEEP = tuple(
    Selection(d_min, d_max, count)
    for d_min, d_max in ((0.4, 0.7), (0.6, 0.9), (0.8, 1.1))
    for count in (5, 8, 12)
)
FEWEST_RECORDINGS = 10
_SMOOTHING = 50  # words' worth of the pooled histogram added to each level's
_FALSE_ALARM_COST = 4  # flagging 1% of the good words must catch 4% of the poor ones
# The measures of a word that is in no hypothesis, and of one that is in all.
_EXTREMES = np.array([[HYPOTHESES + 1, 0, 0, 0], [1, 1, 1, 1]], float)


class Trial(NamedTuple):
    """One row of a sweep: r with the sentences' and the words' marks, on the rows fitted to."""

    selection: Selection
    sentence_r: float | None
    word_r: float | None


@dataclass(frozen=True, slots=True)
class Report:
    """`chosen` is the trial that was saved. `failures` has each unused row's error, by its id."""

    chosen: Trial
    trials: tuple[Trial, ...]
    recordings: int
    failures: dict[str, str]


class Example(NamedTuple):
    """One recording's measures, with its marks out of 10. A word without a mark has NaN."""

    measures: Measures
    words: Floats
    sentence: float


def calibrate(
    rows: Iterable[Row],
    output: StrPath,
    *,
    sweep: bool | Sequence[Selection] = False,
    native_language: str | None = None,
    native_model: StrPath | None = None,
    variants: Variants | None = None,
    model: StrPath | None = None,
    dictionary: StrPath | None = None,
    lexicon: Extra | None = None,
    jobs: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Report:
    """Write a file for `Scorer(method="nbest", calibration=output)`.

    `sweep` is True to try `SWEEP`, or the selections to try. The best for sentences is saved.
    """
    check_output(Path(output))
    ratings = [r for r in read_ratings(rows) if r.row.problem or _sentence_mark(r) is not None]
    selections = SWEEP if sweep is True else sweep or (SELECTION,)
    listener = Listener(model, dictionary, lexicon)
    accent = Accent(listener.model, native_language, native_model, variants)
    decoders = [ClassDecoder(listener, selection, accent) for selection in selections]
    rated = [rating.row for rating in ratings]
    work = partial(_measure, listener, decoders)
    outcomes = list(batch.run(work, rated, jobs=jobs, progress=progress))
    failures = failures_of(rated, outcomes)
    measured = [
        [_example(measures, rating) for measures in outcome]
        for outcome, rating in zip(outcomes, ratings, strict=True)
        if not isinstance(outcome, Failure)
    ]
    if len(measured) < FEWEST_RECORDINGS:
        raise ManifestError(
            f"calibration needs {FEWEST_RECORDINGS} usable recordings with an 'accuracy', 'overall'"
            f" or word marks, but has {len(measured)}{first_failure(failures)}"
        )
    fitted = {}
    for selection, examples in zip(selections, zip(*measured, strict=True), strict=True):
        calibration = Calibration(
            listener.model.name,
            selection,
            native_language,
            *fit(examples),
            accent.variants,
            accent.native_model,
        )
        fitted[_trial(calibration, examples)] = calibration
    chosen = max(fitted, key=lambda trial: trial.sentence_r or 0)
    fitted[chosen].save(output)
    return Report(chosen, tuple(fitted), len(measured), failures)


def fit(examples: Sequence[Example]) -> tuple[Floats, dict[str, Scale]]:
    """The curves, and each fusion's scale."""
    measures = np.concatenate([example.measures for example in examples])
    marks = np.concatenate([example.words for example in examples])
    measures, marks = measures[~np.isnan(marks)], 10 * marks[~np.isnan(marks)]
    levels = np.array(list(map(level_of, marks)))
    lowest, highest = levels.min(), levels.max()
    if lowest == highest:
        raise ManifestError("the marks are all at one level: add both good and poor readings")
    curves = _curves(measures, levels)
    worst, best = marks[levels == lowest].mean(), marks[levels == highest].mean()
    scales = {}
    for fusion in FUSIONS:
        # A uniform prior keeps expected levels near the middle, so stretch them over the marks.
        bottom, top = word_posteriors(curves, _EXTREMES, fusion) @ LEVELS
        slope = float((best - worst) / max(top - bottom, 0.01))
        scale = Scale(slope, float(best - slope * top), 0)
        scores = scale.scores(word_posteriors(curves, measures, fusion) @ LEVELS)
        threshold = _threshold(scores[levels == highest], scores[2 * levels <= lowest + highest])
        scales[fusion] = scale._replace(threshold=threshold)
    return curves, scales


def _threshold(good: NDArray[np.int64], poor: NDArray[np.int64]) -> float:
    """The score that has the best balance of poor words under it against good ones."""
    under_good, under_poor = (
        np.searchsorted(np.sort(scores), np.arange(101)) / len(scores) for scores in (good, poor)
    )
    return float(np.argmax(under_poor - _FALSE_ALARM_COST * under_good))


def _curves(measures: Measures, levels: NDArray[np.int64]) -> Floats:
    """Bayes' rule over smoothed histograms, with a uniform prior on the levels that occur."""
    counts = np.zeros((len(MEASURES), BINS, len(LEVELS)))
    np.add.at(counts, (MEASURES, bins(measures), levels[:, None] - 1), 1)
    pooled = counts.sum(axis=2, keepdims=True) + 1
    counts += _SMOOTHING * pooled / pooled.sum(axis=1, keepdims=True)
    likelihoods = counts / counts.sum(axis=1, keepdims=True) * np.isin(LEVELS, levels)
    return np.asarray(likelihoods / likelihoods.sum(axis=2, keepdims=True))


def _measure(
    listener: Listener, decoders: Sequence[ClassDecoder], audio: Audio, text: str
) -> list[Measures]:
    """One recording's measures under each decoder. It is heard and aligned only once."""
    prompt = Prompt(text)
    plans = [decoder.plan(prompt) for decoder in decoders]
    heard = listener.hear(audio, None)
    if not has_speech(heard.observation):
        raise AudioError("the recording has no speech")
    takes = listener.force(plans[0].sentence, heard)
    return [d.decode(plan, heard, takes).measures for d, plan in zip(decoders, plans, strict=True)]


def _sentence_mark(rating: Rating) -> float | None:
    marks = rating.accuracy, rating.overall, rating.word_mean
    return next((mark for mark in marks if mark is not None), None)


def _example(measures: Measures, rating: Rating) -> Example:
    sentence = _sentence_mark(rating) or 0
    if rating.word_mean is None:
        return Example(measures, np.full(len(measures), sentence, float), sentence)
    return Example(measures, np.array([word.accuracy for word in rating.words], float), sentence)


def _trial(calibration: Calibration, examples: Sequence[Example]) -> Trial:
    graded = [(calibration.grade(example.measures, "mean")[0], example) for example in examples]
    sentences = correlate((fmean(scores), example.sentence) for scores, example in graded)
    words = correlate(
        (score, mark)
        for scores, example in graded
        for score, mark in zip(scores, example.words, strict=True)
        if not np.isnan(mark)
    )
    return Trial(calibration.selection, sentences.r, words.r)
