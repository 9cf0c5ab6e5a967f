"""Which syllable of a word should be stressed, and which one was."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from elocute.lexicon.ipa import ARPABET, VOWELS
from elocute.models import store
from elocute.models.dictionary import Dictionary, Pronunciation
from elocute.prosody.syllables import Floats, Syllables, spelling
from elocute.results import Stress, Word

KIND, FILE = "stress", "stress-en-us.npz"
UNSURE = "?"
VOWEL_NUMBERS = {vowel: i for i, vowel in enumerate(sorted(VOWELS))}
_LETTERS = {phone: chr(ord("A") + i) for i, phone in enumerate(sorted(ARPABET))}
_ONE_SYLLABLE = Stress(0, 0, 0.0)


class Expectation(NamedTuple):
    """The syllables that a right reading may stress, the usual one first."""

    syllables: list[int]
    sure: bool  # the dictionary says so


class StressRules:
    """A decision list, in which the longest rule that begins a word's `key` holds.

    A rule gives a digit per syllable that may be stressed, and `UNSURE` if that is a guess.
    """

    def __init__(self, rules: Mapping[str, str]) -> None:
        self.rules = rules

    def look_up(self, key: str) -> str:
        return next(
            (rule for n in range(len(key), 0, -1) if (rule := self.rules.get(key[:n]))), "0"
        )

    def expect(self, text: str, phones: Pronunciation, dictionary: Dictionary) -> Expectation:
        """Unlisted phones are stressed as a listed pronunciation that has that vowel there."""
        listed = dictionary.get(text, ())
        if phones in listed:
            return self._ruled(text, phones)
        own = vowels_of(phones)
        for other in listed:
            vowels, found = vowels_of(other), self._ruled(text, other)
            if len(vowels) == len(own) and vowels[found.syllables[0]] == own[found.syllables[0]]:
                return found
        return self._ruled(text, phones)._replace(sure=False)

    def _ruled(self, text: str, phones: Pronunciation) -> Expectation:
        rule = self.look_up(key(text, phones))
        return Expectation(list(map(int, rule.rstrip(UNSURE))), rule[-1] != UNSURE)


class StressModel(NamedTuple):
    """Immutable, so threads can share it."""

    rules: StressRules
    cue_weights: Floats  # [cues]
    vowel_offsets: Floats  # [vowels]: the strength that each has whether stressed or not
    place_offsets: Floats  # [places], likewise
    risk_weights: Floats  # [risk features], then the bias
    alarm: float  # the lead that another syllable needs before it is reported

    def strengths(self, syllables: Syllables) -> Floats:
        """Within a word, their differences are the log odds of bearing the stress."""
        vowels = [VOWEL_NUMBERS[vowel] for vowel in syllables.vowels]
        expected = self.vowel_offsets[vowels] + self.place_offsets @ places(syllables)
        strengths: Floats = self.cue_weights @ cues(syllables) - expected
        return strengths

    def judge(
        self, words: Sequence[Word], syllables: Syllables, dictionary: Dictionary
    ) -> list[Stress | None]:
        """None for a word that stands for several, as "$5" does, or has no vowel."""
        said: list[list[float]] = [[] for _ in words]
        for i, value in zip(
            syllables.words.tolist(), self.strengths(syllables).tolist(), strict=True
        ):
            said[i].append(value)
        return [self._judge(word, own, dictionary) for word, own in zip(words, said, strict=True)]

    def _judge(self, word: Word, strengths: list[float], dictionary: Dictionary) -> Stress | None:
        text, phones = spelling(word), tuple([phone.phone for phone in word.phones])
        count = len(vowels_of(phones))
        if not count or " " in text or ("-" in text and text not in dictionary):
            return None
        if count == 1:
            return _ONE_SYLLABLE if strengths else Stress(0, None, None)
        allowed, sure = self.rules.expect(text, phones, dictionary)
        if len(strengths) < count or not sure:
            return Stress(allowed[0], None, None)
        rival, lead = strongest_rival(strengths, allowed)
        odds = float(self.risk_weights @ (*risk_features(lead, count), 1))
        # Where the dictionary allows two, as in "permit", the reader's clear choice is right.
        chosen = max(allowed, key=lambda i: strengths[i] - self.alarm * (i != allowed[0]))
        heard = rival if lead > self.alarm else chosen
        return Stress(chosen, heard, round(0.5 + 0.5 * math.tanh(odds / 2), 3))


def vowels_of(phones: Pronunciation) -> list[str]:
    return [phone for phone in phones if phone in VOWELS]


def key(text: str, phones: Pronunciation) -> str:
    """What English stress depends on, most telling first: length, then the ending backwards."""
    sounds = "".join([_LETTERS.get(phone, "*") for phone in reversed(phones)])
    return f"{min(len(vowels_of(phones)), 9)}{sounds} {text}|"


def cues(syllables: Syllables) -> Floats:
    """[cues, syllables]: length, loudness, height, rise and voicing."""
    pitch, voiced = syllables.pitch, syllables.voiced
    thirds = voiced.sum(axis=1)
    rise = (pitch[:, 2] - pitch[:, 0]) * (voiced[:, 0] & voiced[:, 2])
    height = pitch.sum(axis=1) / np.maximum(thirds, 1)
    sounds, own = syllables.sounds, syllables.sounds.vowels
    return np.array([sounds.log_durations[own], sounds.energy[own], height, rise, thirds])


def places(syllables: Syllables) -> Floats:
    """[places, syllables]: first in its word, last in it, and last before a pause."""
    found = np.ones((3, len(syllables.words)))
    found[0, 1:] = found[1, :-1] = syllables.words[1:] != syllables.words[:-1]
    found[2] = syllables.sounds.final[syllables.sounds.vowels]
    return found


def strongest_rival(strengths: Sequence[float], allowed: Sequence[int]) -> tuple[int, float]:
    """The strongest syllable that must not be stressed, and its lead over those that may be."""
    others = [i for i in range(len(strengths)) if i not in allowed]
    if not others:
        return allowed[0], -math.inf
    rival = max(others, key=strengths.__getitem__)
    return rival, strengths[rival] - max(strengths[i] for i in allowed)


def risk_features(lead: float, syllables: int) -> tuple[float, ...]:
    return min(max(lead, -6), 6), syllables > 2


@cache
def shipped_stress_model() -> StressModel:
    settings, arrays = store.load(store.SHIPPED / FILE, KIND)
    keys, rules = (arrays.pop(name).tobytes().decode().split("\n") for name in ("keys", "rules"))
    fields = {**arrays, **settings}
    return StressModel(StressRules(dict(zip(keys, rules, strict=True))), **fields)
