"""Measure how two readings with the same phones agree in rhythm and tune (Hu, 2014, section 3)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from elocute.prosody.comparison import Difference, Fit
from elocute.prosody.matching import phone_times
from elocute.prosody.syllables import SHORTEST_PAUSE, Floats, Indices, Syllables
from elocute.results import Word

FEWEST = 3  # phones, words or voiced vowels: any two points lie on a line
_PAUSE_SLACK, _LONG_PAUSE = 0.15, 0.4  # seconds, at the reference's tempo
_WIDEST = 7.0  # semitones from the median, so that one squeak does not decide the score
_OCTAVE_ERROR = 9.0  # semitones between the readings
_MOST_DIFFERENCES = 5


class Points(NamedTuple):
    """The same quantities in both readings. Variation under `grain` is too small to hear."""

    reference: Floats
    learner: Floats
    grain: float

    def fit(self) -> Fit:
        x, y, covariance = self._moments()
        slope = covariance / x if x > 1e-12 else 0.0
        correlation = covariance / (x * y) ** 0.5 if min(x, y) > 1e-12 else 0.0
        intercept = float(self.learner.mean() - slope * self.reference.mean())
        return Fit(round(slope, 3), round(intercept, 3), round(correlation, 3), len(self.learner))

    def concordance(self) -> float:
        """Lin's coefficient about the means: 1 only if the correlation and the slope both are."""
        x, y, covariance = self._moments()
        return (2 * covariance + self.grain**2) / (x + y + self.grain**2)

    def _moments(self) -> tuple[float, float, float]:
        x, y = self.reference - self.reference.mean(), self.learner - self.learner.mean()
        return float(x @ x) / len(x), float(y @ y) / len(x), float(x @ y) / len(x)


class Timing(NamedTuple):
    """Durations in seconds, the learner's at the reference's tempo."""

    tempo: float
    phones: Points
    words: Points
    stretches: Floats  # [2, words], without pauses
    pauses: Floats  # [2, words], after each


class Melody(NamedTuple):
    """The thirds of vowels that are voiced in both readings, in semitones."""

    thirds: Points
    words: Indices  # of each third
    vowels: int


def timing(reference: Sequence[Word], learner: Sequence[Word]) -> Timing:
    """What one reader pauses more than the other counts towards the phone before the pause."""
    times = np.stack([phone_times(reference), phone_times(learner)])
    totals = np.diff(times).sum(axis=(1, 2))
    tempo = float(totals[0] / max(totals[1], 1e-3))
    times[1] *= tempo
    durations = np.diff(times)[..., 0]
    gaps = np.pad(times[:, 1:, 0] - times[:, :-1, 1], ((0, 0), (0, 1)))
    felt = np.minimum(gaps, _LONG_PAUSE)
    held = durations + np.maximum(felt - felt[::-1] - _PAUSE_SLACK, 0)
    lengths = np.array([len(word.phones) for word in reference])
    firsts = np.cumsum(lengths) - lengths
    by_word = np.add.reduceat(held, firsts, axis=1)
    return Timing(
        tempo,
        Points(held[0], held[1], 0.005),
        Points(by_word[0], by_word[1], 0.01),
        np.add.reduceat(durations, firsts, axis=1),
        gaps[:, firsts + lengths - 1],
    )


def melody(reference: Syllables, learner: Syllables) -> Melody:
    both = reference.voiced & learner.voiced
    if both.any():
        apart = learner.pitch - reference.pitch
        both &= np.abs(apart - np.quantile(apart[both], 0.5, method="lower")) < _OCTAVE_ERROR
    x, y = (np.clip(side.pitch[both], -_WIDEST, _WIDEST) for side in (reference, learner))
    words = np.array(reference.words, np.intp)[np.nonzero(both)[0]]
    return Melody(Points(x, y, 0.2), words, int(both.any(axis=1).sum()))


def differences(words: Sequence[Word], time: Timing, tune: Melody) -> tuple[Difference, ...]:
    """The words that differ most, each with its largest difference."""
    found = sorted([*_in_time(words, time), *_in_tune(words, tune)], key=lambda pair: -pair[0])
    largest: dict[int, Difference] = {}
    for size, difference in found:
        if size >= 1:
            largest.setdefault(difference.index, difference)
    return tuple(largest.values())[:_MOST_DIFFERENCES]


def _in_time(words: Sequence[Word], time: Timing) -> Iterator[tuple[float, Difference]]:
    """Each difference comes with its size, in multiples of the least that is worth telling."""
    extra_pauses = (time.pauses[1] - time.pauses[0]).tolist()
    for i, (theirs, own) in enumerate(np.maximum(time.stretches, 0.01).T.tolist()):
        ratio, text, pause = max(own / theirs, theirs / own), words[i].text, extra_pauses[i]
        size = min(np.log(ratio) / np.log(1.3), abs(own - theirs) / 0.06)
        yield size, Difference(i, text, "longer" if own > theirs else "shorter", round(ratio, 2))
        seconds = round(abs(pause) / time.tempo, 2)
        size = min(abs(pause) / (SHORTEST_PAUSE + time.pauses[:, i].min()), 4)
        yield size, Difference(i, text, "more_pause" if pause > 0 else "less_pause", seconds)


def _in_tune(words: Sequence[Word], tune: Melody) -> Iterator[tuple[float, Difference]]:
    if tune.vowels < FEWEST:
        return
    apart = tune.thirds.learner - tune.thirds.reference
    numbers, firsts = np.unique(tune.words, return_index=True)
    for i, own in zip(
        numbers.tolist(), np.split(apart - np.median(apart), firsts[1:]), strict=True
    ):
        if half := len(own) // 2:
            level, rise = float(own.mean()), float(own[-half:].mean() - own[:half].mean())
            text, high, steep = words[i].text, round(abs(level), 1), round(abs(rise), 1)
            yield high / 2, Difference(i, text, "higher" if level > 0 else "lower", high)
            yield steep / 3, Difference(i, text, "rises" if rise > 0 else "falls", steep)
