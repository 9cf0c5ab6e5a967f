"""Learn which syllable of an English word is stressed, from a lexicon with stress marks."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from statistics import fmean
from zlib import crc32

from elocute.lexicon.ipa import from_ipa
from elocute.models.loading import load_dictionary
from elocute.prosody.stress import UNSURE, StressRules, key, vowels_of

_PRIMARY, _SECONDARY = "ˈ", "ˌ"
_IPA_VOWELS = "aeiouæɑɔəɚɛɪʊʌ"
_LONGEST = 9  # syllables, since a rule has one digit for each


def examples(lexicon: Path) -> dict[str, str | None]:
    """For the key of each word of the English dictionary, its rule if gruut's lexicon has one."""
    marked = defaultdict(list)
    with closing(sqlite3.connect(f"{lexicon.resolve().as_uri()}?mode=ro", uri=True)) as base:
        query = "SELECT word, phonemes FROM word_phonemes ORDER BY word, pron_order"
        for word, phonemes in base.execute(query):
            marked[word].append((list(_marks(phonemes)), from_ipa(phonemes)))
    found = {}
    for word, pronunciations in load_dictionary().items():
        for phones in pronunciations:
            if 1 < (count := len(vowels_of(phones))) <= _LONGEST:
                # The variant with these very phones comes first, as the verb "record" must.
                ranked = sorted((said != phones, i, m) for i, (m, said) in enumerate(marked[word]))
                alike = [m for *_, m in ranked if len(m) == count and _PRIMARY in m]
                found[key(word, phones)] = _rule(alike) if alike else None
    return found


def learn(known: dict[str, str | None]) -> StressRules:
    """A short decision list that gives every known rule, and marks the rest as guesses."""
    rules: dict[str, str] = {}

    def split(prefix: str, members: list[tuple[str, str]], inherited: str) -> None:
        votes = Counter(rule for _, rule in members)
        best = max(votes, key=lambda rule: (votes[rule], rule == inherited))
        if prefix and best != inherited:
            rules[prefix] = inherited = best
        if len(votes) > 1 or not prefix:
            for longer, some in groupby(members, lambda member: member[0][: len(prefix) + 1]):
                split(longer, list(some), inherited)

    split("", sorted((name, rule) for name, rule in known.items() if rule), "0")
    learnt = StressRules(rules)
    guesses = {name: learnt.look_up(name)[0] + UNSURE for name, rule in known.items() if not rule}
    return StressRules({**rules, **guesses})


def held_out_accuracy(known: dict[str, str | None]) -> float:
    """How often a word's guessed stress is right, when no word that starts alike was learnt."""
    held = {name for name in known if crc32(name.split()[1][:4].encode()) % 10 == 0}
    rules = learn({name: rule for name, rule in known.items() if name not in held})
    return fmean(rules.look_up(name)[0] == rule[0] for name in held if (rule := known[name]))


def _marks(phonemes: str) -> Iterator[str]:
    """Each vowel's stress mark, or its own letter."""
    for phoneme in phonemes.split():
        if phoneme.lstrip(_PRIMARY + _SECONDARY)[0] in _IPA_VOWELS:
            yield phoneme[0]


def _rule(variants: list[list[str]]) -> str:
    """A secondary stress before the main one may take over, as in "afternoon tea"."""
    primary = [i for marks in variants for i, mark in enumerate(marks) if mark == _PRIMARY]
    earlier = [
        i
        for marks in variants
        for i, mark in enumerate(marks[: marks.index(_PRIMARY)])
        if mark == _SECONDARY
    ]
    return "".join(map(str, dict.fromkeys(primary + earlier)))
