"""Join a reading's timed words with its pitch track, sound by sound."""

import math
from collections.abc import Sequence
from itertools import pairwise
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
_THIRDS = np.array([[3, 2, 1, 0], [0, 1, 2, 3]]) / 3
_PHRASE_SLACK: Seconds = 0.3  # a lone word has no slope to speak of


class Sounds(NamedTuple):
    """The phones that were said, in order."""

    names: list[str]
    words: Indices  # each one's word
    log_durations: Floats  # less their mean, which takes the tempo out
    energy: Floats  # dB from the mean vowel's
    final: NDArray[np.bool]  # in the last syllable before a pause or the end
    progress: Floats  # from about -0.5 after a pause to 0.5 before the next
    vowels: Indices


class Syllables(NamedTuple):
    """The vowels among the sounds. Pitch is in semitones from the reading's median."""

    sounds: Sounds
    vowels: list[str]
    words: Indices
    bounds: Indices  # [syllables, 4]: the frames at which its thirds begin and end
    pitch: Floats  # [syllables, 3], 0 where unvoiced
    voiced: NDArray[np.bool]  # [syllables, 3]
    level: float  # the mean vowel's energy, in dB of full scale
    median_hz: float | None


def find_syllables(words: Sequence[Word], track: Pitch) -> Syllables:
    """Words and phones without times are passed over."""
    names, table, vowels = _timed_phones(words)
    numbers, spans = table[:, 2].astype(np.intp), frames_at(table[:, :2], track)
    frames = np.maximum(spans[:, 1] - spans[:, 0], 1)
    logs, energy = np.log(frames + 1.0), _sums(track.energy, spans)[:, 0] / frames
    level = _mean(energy[vowels] if len(vowels) else energy)
    progress = (table[:, 0] - table[:, 4]) / table[:, 5]
    sounds = Sounds(
        names, numbers, logs - _mean(logs), energy - level, table[:, 3] > 0, progress, vowels
    )
    bounds = frames_at(table[vowels, :2] @ _THIRDS, track)
    pitch, voiced, median_hz = _pitch_of_thirds(track, bounds)
    own = [names[i] for i in vowels.tolist()]
    return Syllables(sounds, own, numbers[vowels], bounds, pitch, voiced, level, median_hz)


def _timed_phones(words: Sequence[Word]) -> tuple[list[str], Floats, Indices]:
    """Their names; their start, end, word, finality, and phrase's middle and length; the vowels."""
    names: list[str] = []
    values: list[float] = []
    vowels: list[int] = []
    phrases, end = [], -math.inf  # of each, its first phone and how many vowels come before it
    for number, word in enumerate(words):
        for phone in word.phones:
            if phone.start is not None and phone.end is not None:
                if phone.start - end >= SHORTEST_PAUSE:
                    phrases.append((len(names), len(vowels)))
                if phone.phone[0] in _VOWEL_LETTERS:
                    vowels.append(len(names))
                names.append(phone.phone)
                values += phone.start, (end := phone.end), number, 0, 0, 0
    table = np.array(values).reshape(-1, 6)
    for (first, _), (stop, count) in pairwise([*phrases, (len(names), len(vowels))]):
        start, end = values[6 * first], values[6 * stop - 5]
        table[first:stop, 4:] = (start + end) / 2, end - start + _PHRASE_SLACK
        table[max(first, vowels[count - 1] if count else 0) : stop, 3] = 1
    return names, table, np.array(vowels, np.intp)


def _mean(values: Floats) -> float:
    return float(values.sum()) / max(len(values), 1)


def spelling(word: Word) -> str:
    """What was said, as a dictionary lists it."""
    return word.spoken or word.text.lower().replace("’", "'")


def frames_at(seconds: Floats, track: Pitch) -> Indices:
    """The track's frames at an alignment's times, which run about a frame early."""
    return np.minimum((seconds * FRAMES_PER_SECOND + 1.4).astype(np.intp), len(track.hz))


def _sums(values: NDArray[np.generic], bounds: Indices) -> Floats:
    """The sums between each row's bounds."""
    running = np.zeros(len(values) + 1)
    running[1:] = values
    at = running.cumsum()[bounds]
    sums: Floats = at[:, 1:] - at[:, :-1]
    return sums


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
