"""Turn each token of a prompt into the words and phones that a reader may say for it."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice, product
from typing import NamedTuple, TypeAlias

from elocute.errors import ModelError, TextError
from elocute.lexicon import notation
from elocute.lexicon.english import ENDINGS, LETTERS, with_ending
from elocute.lexicon.extra import Extra, read_extra
from elocute.models.dictionary import Dictionary, Pronunciation
from elocute.text import Token, tokenize
from elocute.text.characters import fold_accents, normalize
from elocute.text.phrases import phrases

_CACHED_WORDS = 8_192
_MOST_JOINED = 32  # pronunciations of a phrase
_GUESSABLE = re.compile(r"'*[a-z][a-z']*")


class SpokenWord(NamedTuple):
    """A word as it is said. `guessed` means that its phones come from its spelling alone."""

    text: str
    pronunciations: tuple[Pronunciation, ...]
    guessed: bool = False


Reading: TypeAlias = tuple[SpokenWord, ...]


class Lexicon:
    """A dictionary, a caller's additions and the rules of English, for one model's phones.

    With `english=False` nothing is expanded or guessed. Threads can share a lexicon.
    """

    def __init__(
        self,
        dictionary: Dictionary,
        phones: Sequence[str],
        extra: Extra | None = None,
        english: bool = True,
    ) -> None:
        self._dictionary = dictionary
        self._phones = frozenset(phones)
        self._english = english
        self._extra = {} if extra is None else read_extra(extra, self.parse)
        # A plain dict needs no lock, so it survives a fork and pickles.
        self._cache: dict[str, SpokenWord] = {}

    @property
    def dictionary(self) -> Dictionary:
        """The model's dictionary, without the caller's additions."""
        return self._dictionary

    def parse(self, pronunciation: str | Sequence[str]) -> Pronunciation:
        """The model's phones for "T AH0 M EY1 T OW0", a list of such symbols, or "/təˈmeɪtoʊ/"."""
        return notation.parse(pronunciation, self._phones, ipa=self._english)

    def readings(self, token: Token) -> tuple[Reading, ...]:
        """Every way to read the token aloud, the commonest first. There is at least one."""
        if self._extra and (word := normalize(token.text).lower()) in self._extra:
            return ((SpokenWord(word, self._extra[word]),),)
        readings: list[Reading] = []
        failure = None
        for phrase in phrases(token, self._knows) if self._english else [self._as_written(token)]:
            try:
                reading = tuple(map(self._say, phrase.split()))
            except TextError as error:
                failure = failure or error
            else:
                if not readings or not any(_covers(old, reading) for old in readings):
                    readings.append(reading)
        if not readings:
            raise TextError(
                f"cannot say {token.text!r} (at character {token.span[0]}): {failure}; "
                "add it to the lexicon"
            )
        return tuple(readings)

    def pronunciations(self, text: str) -> tuple[Pronunciation, ...]:
        """The commonest ways to say a word or a phrase in one breath. There is at least one."""
        if found := self._look_up(text) or self._look_up(normalize(text).lower()):
            return found.pronunciations
        choices = [
            [
                way
                for reading in self.readings(token)
                for way in _joined(part.pronunciations for part in reading)
            ]
            for token in tokenize(text)
        ]
        return tuple(dict.fromkeys(_joined(choices)))

    def _as_written(self, token: Token) -> str:
        word = normalize(token.text).lower()
        parts = [word] if self._knows(word) else word.split("-")
        # French and Italian dictionaries list an elided article by itself: "l'".
        return " ".join(part if self._knows(part) else part.replace("'", "' ") for part in parts)

    def _knows(self, word: str) -> bool:
        return self._look_up(word) is not None

    def _look_up(self, word: str) -> SpokenWord | None:
        """The entry of a lower-case word, failing that of the word without its accents."""
        if cached := self._cache.get(word):
            return None if cached.guessed else cached
        for key in (word,) if word.isascii() else (word, fold_accents(word)):
            if pronunciations := self._extra.get(key) or self._dictionary.get(key):
                if not all(map(self._phones.issuperset, pronunciations)):
                    pronunciations = self._in_model_phones(key, pronunciations)
                return self._remember(SpokenWord(word, pronunciations))
        return None

    def _say(self, word: str) -> SpokenWord:
        """A word of a phrase, in which a capital stands for the name of that letter."""
        if found := self._cache.get(word) or self._look_up(word):
            return found
        if not self._english:
            raise TextError(f"{word!r} is not in the model's dictionary")
        if word in LETTERS:
            return self._derived(word, LETTERS[word], guessed=False)
        stem, _, ending = word.rpartition("'")
        if stem and ending in ENDINGS and stem.count("'") < 2:
            base = self._say(stem)
            inflected = (p for phones in base.pronunciations for p in with_ending(phones, ending))
            return self._derived(word, inflected, base.guessed)
        spelling = fold_accents(word)
        if not _GUESSABLE.fullmatch(spelling):
            raise TextError("this model reads only Latin letters, digits and common signs")
        from elocute.lexicon.g2p import guess

        return self._remember(self._derived(word, [guess(spelling)], guessed=True))

    def _derived(self, word: str, candidates: Iterable[Pronunciation], guessed: bool) -> SpokenWord:
        sayable = tuple(p for p in dict.fromkeys(candidates) if p and self._phones.issuperset(p))
        if not sayable:
            raise TextError(f"{word!r} is not in the dictionary and needs phones the model lacks")
        return SpokenWord(word.lower(), sayable, guessed)

    def _in_model_phones(
        self, word: str, pronunciations: tuple[Pronunciation, ...]
    ) -> tuple[Pronunciation, ...]:
        try:
            parsed = [notation.parse(phones, self._phones, ipa=False) for phones in pronunciations]
        except TextError as error:
            raise ModelError(f"dictionary entry {word!r}: {error}") from None
        return tuple(dict.fromkeys(parsed))

    def _remember(self, word: SpokenWord) -> SpokenWord:
        if len(self._cache) >= _CACHED_WORDS:
            self._cache.clear()
        self._cache[word.text] = word
        return word


def _joined(choices: Iterable[Sequence[Pronunciation]]) -> list[Pronunciation]:
    return [tuple(chain(*parts)) for parts in islice(product(*choices), _MOST_JOINED)]


def _covers(earlier: Reading, reading: Reading) -> bool:
    """Whether a reading adds no sound to an earlier one, like "mr" to "mister"."""
    return len(earlier) == len(reading) and all(
        set(old.pronunciations).issuperset(new.pronunciations)
        for old, new in zip(earlier, reading, strict=True)
    )
