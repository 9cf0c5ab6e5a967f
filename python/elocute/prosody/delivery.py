"""A whole reading's speed, pauses and pitch range."""

from collections.abc import Sequence

from elocute.prosody.syllables import SHORTEST_PAUSE, Syllables
from elocute.results import Delivery, Insertion, Pause, Word
from elocute.text import Token

MONOTONE_RANGE = 3.0  # semitones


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
    median, spread = syllables.median_hz, syllables.pitch_range()
    spread = spread and round(spread, 1)
    return Delivery(
        round(60 * count / (stop - start)),
        round(vowels / (stop - start), 2) if vowels else None,
        round(vowels / speech, 2) if vowels else None,
        tuple(pauses),
        median and round(median, 1),
        spread,
        None if spread is None else spread < MONOTONE_RANGE,
    )
