"""Add stress, prominence and delivery to a scored reading."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from operator import attrgetter

from elocute.audio import Recording
from elocute.files import StrPath
from elocute.lexicon.ipa import ARPABET
from elocute.models.loading import load_dictionary
from elocute.prosody.delivery import measure_delivery
from elocute.prosody.prominence import load_prominence
from elocute.prosody.stress import shipped_stress_model
from elocute.prosody.syllables import Syllables
from elocute.prosody.tracks import pitch_between
from elocute.recognition.listener import Listener
from elocute.results import Delivery, Insertion, Word, maker
from elocute.text import Token

# `dataclasses.replace` would take longer than all the measuring.
_word: Callable[..., Word] = maker(Word)
_judged = attrgetter(*(f.name for f in fields(Word) if f.name not in ("stress", "prominence")))


class Analyst:
    """Immutable, so threads can share it. Stress is known only for English."""

    def __init__(self, listener: Listener, prominence: StrPath | None) -> None:
        self._prominence = load_prominence(prominence)
        english = set(listener.model.speech_phones) == ARPABET
        self._stress = shipped_stress_model() if english else None
        # Only this dictionary's stresses were learnt, whichever the listener has.
        self._dictionary = load_dictionary() if english else listener.lexicon.dictionary

    def describe(
        self,
        recording: Recording,
        tokens: Sequence[Token],
        words: tuple[Word, ...],
        insertions: Sequence[Insertion],
    ) -> tuple[tuple[Word, ...], Delivery]:
        """At least one of the words must have been said."""
        times = [time for word in words for time in (word.start, word.end) if time is not None]
        syllables = Syllables(words, pitch_between(recording, min(times), max(times)))
        stresses = (
            self._stress.judge(words, syllables, self._dictionary)
            if self._stress
            else [None] * len(words)
        )
        prominences = self._prominence.rate(words, syllables)
        described = [
            _word(*_judged(word), stress=stress, prominence=prominence)
            for word, stress, prominence in zip(words, stresses, prominences, strict=True)
        ]
        return tuple(described), measure_delivery(tokens, words, insertions, syllables)
