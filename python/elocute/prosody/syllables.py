"""Join a reading's timed words with its pitch track, vowel by vowel."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.prosody.tracks import FRAMES_PER_SECOND, Pitch
from elocute.results import Seconds, Word

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

SHORTEST_PAUSE: Seconds = 0.2  # a stop's closure is shorter
# In ARPAbet, IPA and most models' own names, a vowel starts with one of these.
_VOWEL_LETTERS = frozenset("AEIOUaeiouɑɐɒæɔəɘɚɛɜɝɤɨɪɯɵʉʊʌʏøœáéíóú@")
# Semitones from the median. Beyond them lie creak and octave errors, and little speech.
_LOWEST, _HIGHEST = -9.0, 14.0
_THIRDS = np.arange(4) / 3


class Syllables(NamedTuple):
    """The vowels that were said, in order. Pitch is in semitones from the reading's median."""

    vowels: list[str]
    words: Indices  # each one's word
    places: Indices  # its number among all the phones of the reading
    bounds: Indices  # [syllables, 4]: the frames at which its thirds begin and end
    last: NDArray[np.bool]  # in its word
    final: NDArray[np.bool]  # before a pause or the end
    pitch: Floats  # [syllables, 3], 0 where unvoiced
    voiced: NDArray[np.bool]  # [syllables, 3]
    energy: Floats  # dB from the mean vowel's
    level: float  # that mean, in dB of full scale
    median_hz: float | None

    @property
    def log_durations(self) -> Floats:
        """Less their mean, which takes the tempo out."""
        logs: Floats = np.log(self.bounds[:, 3] - self.bounds[:, 0] + 1.0)
        return logs - logs.sum() / max(len(logs), 1)


def is_vowel(phone: str) -> bool:
    return phone[0] in _VOWEL_LETTERS


def find_syllables(words: Sequence[Word], track: Pitch) -> Syllables:
    """Words and phones without times are passed over."""
    vowels: list[str] = []
    rows: list[list[float]] = []
    place, previous_end = 0, 0.0
    for number, word in enumerate(words):
        first = len(rows)
        for phone in word.phones:
            if phone.phone[0] in _VOWEL_LETTERS and phone.start is not None and phone.end:
                vowels.append(phone.phone)
                rows.append([phone.start, phone.end, number, place, 0, 0])
            place += 1
        if len(rows) > first:
            rows[-1][4] = 1
        if word.start is not None and word.end is not None:
            if first and word.start - previous_end >= SHORTEST_PAUSE:
                rows[first - 1][5] = 1
            previous_end = word.end
    if rows:
        rows[-1][5] = 1
    table = np.array(rows).reshape(-1, 6).T
    bounds = frames_at(table[0, :, None] + (table[1] - table[0])[:, None] * _THIRDS, track)
    pitch, voiced, median_hz = _pitch_of_thirds(track, bounds)
    spans = bounds[:, ::3]
    energy = _sums(track.energy, spans)[:, 0] / np.maximum(spans[:, 1] - spans[:, 0], 1)
    level = float(energy.sum()) / max(len(energy), 1)
    numbers, places = table[2:4].astype(np.intp)
    last, final = table[4:] > 0
    return Syllables(
        vowels,
        numbers,
        places,
        bounds,
        last,
        final,
        pitch,
        voiced,
        energy - level,
        level,
        median_hz,
    )


def frames_at(seconds: Floats, track: Pitch) -> Indices:
    """The track's frames at an alignment's times, which run about a frame early."""
    return np.minimum((seconds * FRAMES_PER_SECOND + 1.4).astype(np.intp), len(track.hz))


def _sums(values: NDArray[np.generic], bounds: Indices) -> Floats:
    """The sums between each row's bounds."""
    running = np.zeros(len(values) + 1)
    running[1:] = values
    at = running.cumsum()[bounds]
    return at[:, 1:] - at[:, :-1]


def _pitch_of_thirds(
    track: Pitch, bounds: Indices
) -> tuple[Floats, NDArray[np.bool], float | None]:
    marks = np.zeros(len(track.hz) + 1, np.int8)
    marks[bounds[:, 0]] += 1
    marks[bounds[:, 3]] -= 1
    heard = np.sort(track.hz[(marks.cumsum()[:-1] > 0) & (track.hz > 0)])
    if not len(heard):
        return np.zeros((len(bounds), 3)), np.zeros((len(bounds), 3), bool), None
    median = float(heard[len(heard) // 2])
    semitones = 12 * np.log2(np.maximum(track.hz, 1) / median)
    usable = (semitones > _LOWEST) & (semitones < _HIGHEST)
    counts = _sums(usable, bounds)
    voiced = 2 * counts > bounds[:, 1:] - bounds[:, :-1]
    return voiced * _sums(semitones * usable, bounds) / np.maximum(counts, 1), voiced, median
