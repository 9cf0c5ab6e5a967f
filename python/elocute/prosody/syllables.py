"""Join a reading's timed words with its pitch track, sound by sound."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.prosody.tracks import Pitch
from elocute.results import Seconds, Word

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

SHORTEST_PAUSE: Seconds = _engine.SHORTEST_PAUSE
# In ARPAbet, IPA and most models' own names, a vowel starts with one of these.
_VOWEL_LETTERS = frozenset("AEIOUaeiouɑɐɒæɔəɘɚɛɜɝɤɨɪɯɵʉʊʌʏøœáéíóú@")


class Syllables(_engine.Utterance):
    """The vowels of a reading, and the sounds around them. See engine/prosody/syllables.h."""

    def __init__(self, words: Sequence[Word], track: Pitch) -> None:
        """Words and phones without times are passed over."""
        self.names: list[str] = []  # of the sounds
        self.vowels: list[int] = []  # each syllable's sound
        self.words: list[int] = []  # each syllable's word
        timed: list[tuple[Seconds, Seconds, int, bool]] = []
        for number, word in enumerate(words):
            for phone in word.phones:
                if phone.start is not None and phone.end is not None:
                    if vowel := phone.phone[0] in _VOWEL_LETTERS:
                        self.vowels.append(len(timed))
                        self.words.append(number)
                    self.names.append(phone.phone)
                    timed.append((phone.start, phone.end, number, vowel))
        super().__init__(timed, track.hz, track.energy)


def spelling(word: Word) -> str:
    """What was said, as a dictionary lists it."""
    return word.spoken or word.text.lower().replace("’", "'")
