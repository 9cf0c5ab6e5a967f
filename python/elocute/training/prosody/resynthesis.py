"""Change a recording's timing, tune or voice in known ways, with Praat's overlap-add."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np
import parselmouth
from parselmouth.praat import call, run

from elocute.audio.recording import Samples
from elocute.prosody.syllables import Floats
from elocute.prosody.tracks import RATE
from elocute.results import Seconds, Word

Stretch: TypeAlias = tuple[Seconds, Seconds, float]  # start, end, and the factor on its duration
Tune: TypeAlias = Callable[[Floats, Floats], Floats]  # times, semitones from the median -> new ones

_EDGE = 0.001  # seconds in which one factor gives way to the next
_RAMP = 0.03  # seconds in which emphasis sets in


class Voice:
    """One recording, analysed once and resynthesised as often as wanted."""

    def __init__(self, samples: Samples) -> None:
        self._sound = parselmouth.Sound(samples.astype(np.float64), RATE)
        self._manipulation = call(self._sound, "To Manipulation", 0.01, 75, 600)
        tier = call(self._manipulation, "Extract pitch tier")
        table = call(call(tier, "Down to TableOfReal", "Hertz"), "To Matrix")
        self._times, hz = table.values.T
        self._median = float(np.median(hz))
        self._semitones = 12 * np.log2(hz / self._median)
        self.duration: Seconds = len(samples) / RATE

    def changed(self, stretches: Iterable[Stretch] = (), tune: Tune | None = None) -> Samples:
        """With those stretches, which must not overlap, made longer or shorter, and that tune."""
        durations = call("Create DurationTier", "durations", 0, self.duration)
        points: dict[Seconds, float] = {}
        for start, end, factor in stretches:
            for outside in start - _EDGE, end + _EDGE:
                points.setdefault(round(outside, 4), 1.0)
            points[round(start + _EDGE, 4)] = points[round(end - _EDGE, 4)] = factor
        for time, factor in points.items():
            call(durations, "Add point", time, factor)
        semitones = tune(self._times, self._semitones) if tune else self._semitones
        hz = np.clip(self._median * 2 ** (semitones / 12), 55, 900)
        pitches = call("Create PitchTier", "pitches", 0, self.duration)
        # One script is many times quicker than a call per point.
        run(
            pitches, "\n".join(f"Add point: {t}, {f}" for t, f in zip(self._times, hz, strict=True))
        )
        call([self._manipulation, durations], "Replace duration tier")
        call([self._manipulation, pitches], "Replace pitch tier")
        return _repeatably(self._manipulation, "Get resynthesis (overlap-add)")

    def in_tempo(self, speed: float, key: float = 0) -> Samples:
        """All of it so many times as fast, and so many semitones higher."""
        return self.changed([(0, self.duration, 1 / speed)], lambda _, tune: tune + key)

    def emphasised(self, word: Word, decibels: float, factor: float, semitones: float) -> Samples:
        """With one word, or any other timed stretch, louder, longer and higher."""
        start, end = word.start or 0, word.end or 0
        samples = self.changed(
            [(start, end, factor)], lambda times, tune: tune + semitones * _hump(times, start, end)
        )
        inside = _hump(np.arange(len(samples)) / RATE, start, start + (end - start) * factor)
        louder = samples * 10 ** (decibels * inside / 20)
        return np.asarray(louder / max(1, np.abs(louder).max()), np.float32)

    def resized(self, formant_ratio: float) -> Samples:
        """With every formant so many times as high."""
        return _repeatably(self._sound, "Change gender", 75, 600, formant_ratio, 0, 1, 1)


def _hump(times: Floats, start: Seconds, end: Seconds) -> Floats:
    return np.clip(np.minimum(times - start, end - times) / _RAMP + 0.5, 0, 1)


def _repeatably(subject: object, *command: object) -> Samples:
    """Praat cuts voiceless stretches at random places."""
    run("random_initializeWithSeedUnsafelyButPredictably(1)")
    return np.asarray(call(subject, *command).values[0], np.float32)
