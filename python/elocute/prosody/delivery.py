"""A whole reading's speed, pauses and pitch range."""

from collections.abc import Sequence

import numpy as np

from elocute.prosody.syllables import SHORTEST_PAUSE, Syllables
from elocute.results import Delivery, Insertion, Pause, Word
from elocute.text import Token

MONOTONE_RANGE = 3.0  # semitones
_FEWEST_VOWELS = 3  # voiced ones, for a range


def measure_delivery(
    tokens: Sequence[Token],
    words: Sequence[Word],
    insertions: Sequence[Insertion],
    syllables: Syllables,
) -> Delivery:
    """From the first word that was said to the last."""
    spans = [
        (word.start, word.end, number)
        for number, word in enumerate(words)
        if word.start is not None and word.end is not None
    ]
    count, start, stop = len(spans), spans[0][0], spans[-1][1]
    spans += [(extra.start, extra.end, -1) for extra in insertions if start < extra.start < stop]
    pauses, reached, after = [], start, -1
    for begins, ends, number in sorted(spans):
        if round(begins - reached, 3) >= SHORTEST_PAUSE:
            pauses.append(Pause(after, reached, begins, tokens[after].pause))
        reached, after = max(reached, ends), after if number < 0 else number
    speech = sum(ends - begins for begins, ends, number in spans if number >= 0)
    vowels = len(syllables.vowels)
    spread = _pitch_range(syllables)
    return Delivery(
        round(60 * count / (stop - start)),
        round(vowels / (stop - start), 2) if vowels else None,
        round(vowels / speech, 2) if vowels else None,
        tuple(pauses),
        syllables.median_hz and round(syllables.median_hz, 1),
        spread,
        None if spread is None else spread < MONOTONE_RANGE,
    )


def _pitch_range(syllables: Syllables) -> float | None:
    """Without the highest and the lowest twentieth."""
    if np.count_nonzero(syllables.voiced.any(axis=1)) < _FEWEST_VOWELS:
        return None
    heights = np.sort(syllables.pitch[syllables.voiced])
    trimmed = len(heights) // 20
    return round(float(heights[-1 - trimmed] - heights[trimmed]), 1)
