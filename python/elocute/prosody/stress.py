"""Which syllable of a word should be stressed, and which one was."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from operator import mul
from typing import NamedTuple

from elocute.lexicon.ipa import ARPABET, VOWELS
from elocute.models import store
from elocute.models.dictionary import Dictionary, Pronunciation
from elocute.prosody.syllables import Syllables, spelling
from elocute.results import Stress, Word

KIND, FILE = "stress", "stress-en-us.npz"
UNSURE = "?"
CUES, PLACES = 5, 3  # the parts of a row of `Syllables.stress_cues`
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
        for length in range(len(key), 0, -1):
            if rule := self.rules.get(key[:length]):
                return rule
        return "0"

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
    cue_weights: Sequence[float]  # [cues]
    vowel_offsets: Sequence[float]  # [vowels]: the strength that each has whether stressed or not
    place_offsets: Sequence[float]  # [places], likewise
    risk_weights: Sequence[float]  # [risk features], then the bias
    alarm: float  # the lead that another syllable needs before it is reported

    def strength(self, vowel: str, measures: Sequence[float]) -> float:
        """Within a word, their differences are the log odds of bearing the stress."""
        cues, places = measures[:CUES], measures[CUES:]
        expected = self.vowel_offsets[VOWEL_NUMBERS[vowel]] + _dot(self.place_offsets, places)
        return _dot(self.cue_weights, cues) - expected

    def judge(
        self, words: Sequence[Word], syllables: Syllables, dictionary: Dictionary
    ) -> list[Stress | None]:
        """None for a word that stands for several, as "$5" does, or has no vowel."""
        said: list[list[list[float]]] = [[] for _ in words]
        for i, measures in zip(syllables.words, syllables.stress_cues(), strict=True):
            said[i].append(measures)
        return [self._judge(word, own, dictionary) for word, own in zip(words, said, strict=True)]

    def _judge(self, word: Word, said: list[list[float]], dictionary: Dictionary) -> Stress | None:
        text, phones = spelling(word), tuple([phone.phone for phone in word.phones])
        vowels = vowels_of(phones)
        count = len(vowels)
        if not count or " " in text or ("-" in text and text not in dictionary):
            return None
        if count == 1:
            return _ONE_SYLLABLE if said else Stress(0, None, None)
        allowed, sure = self.rules.expect(text, phones, dictionary)
        if len(said) < count or not sure:
            return Stress(allowed[0], None, None)
        strengths = list(map(self.strength, vowels, said))
        rival, lead = strongest_rival(strengths, allowed)
        odds = _dot(self.risk_weights, (*risk_features(lead, count), 1))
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


def _dot(weights: Sequence[float], values: Sequence[float]) -> float:
    total: float = sum(map(mul, weights, values))
    return total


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
    fields = {name: array.tolist() for name, array in arrays.items()} | settings
    return StressModel(StressRules(dict(zip(keys, rules, strict=True))), **fields)
