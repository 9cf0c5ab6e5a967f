"""Turn a dictionary into a phone set, and a corpus's texts into pronunciations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

from elocute.batch import Row
from elocute.cancellation import checkpoint
from elocute.errors import ModelError, TextError
from elocute.lexicon import Lexicon, Reading, SpokenWord
from elocute.lexicon.g2p import Guesser
from elocute.lexicon.ipa import ARPABET
from elocute.models.dictionary import Pronunciation
from elocute.models.parameters import SILENCE
from elocute.text import Token, tokenize
from elocute.text.characters import normalize
from elocute.training import g2p
from elocute.training.markers import MARKER, without_markers

Entries: TypeAlias = Mapping[str, Sequence[Pronunciation]]
Transcript: TypeAlias = Sequence[Sequence[Reading]]  # per word, every way to read it

MAX_PHONES = 254  # the table of contexts grows with the cube of this


def speech_entries(dictionary: Entries) -> tuple[Entries, tuple[str, ...]]:
    """The entries without markers, silence or ARPAbet's stress digits, and the phones they use."""
    words = {word: ways for word, ways in dictionary.items() if not MARKER.fullmatch(word)}
    symbols = {symbol for ways in words.values() for way in ways for symbol in way}
    names = {symbol: symbol for symbol in symbols if symbol.upper() != SILENCE}
    if all(symbol.upper().rstrip("012") in {*ARPABET, "AX"} for symbol in names):
        names = {symbol: symbol.upper().rstrip("012") for symbol in names}
        if not {"AH", "IY"} <= set(names.values()):  # a few letters that only look like ARPAbet
            names = {symbol: symbol for symbol in names}
    phones = tuple(sorted(set(names.values())))
    if not 0 < len(phones) <= MAX_PHONES:
        raise ModelError(
            f"the dictionary has {len(phones)} different phones, and training needs 1 to "
            f"{MAX_PHONES}: each line must be a word and its phones, with spaces between them"
        )
    if any(names.get(symbol) != symbol for symbol in symbols):
        renamed = (
            (word, dict.fromkeys(tuple(names[s] for s in way if s in names) for way in ways))
            for word, ways in words.items()
        )
        words = {word: kept for word, ways in renamed if (kept := tuple(filter(None, ways)))}
    return words, phones


def dictionary_text(entries: Entries) -> str:
    """The entries as a dictionary file."""
    return "".join(f"{word} {' '.join(way)}\n" for word, ways in entries.items() for way in ways)


class Transcriber:
    """Reads texts as the decoders will, and guesses the words that they would refuse."""

    def __init__(self, lexicon: Lexicon, guess: bool) -> None:
        self._lexicon, self._guess = lexicon, guess
        self.guessed: dict[str, tuple[Pronunciation, ...]] = {}

    def transcribe(self, rows: Iterable[Row]) -> list[tuple[Row, Transcript]]:
        """A row whose text cannot be said comes back with a `problem`."""
        found: list[tuple[Row, Transcript]] = []
        for row in rows:
            checkpoint()
            try:
                tokens = () if row.problem else tokenize(without_markers(row.text))
                found.append((row, [self._readings(token) for token in tokens]))
            except (ModelError, TextError) as error:
                found.append((replace(row, problem=str(error)), []))
        return found

    def _readings(self, token: Token) -> tuple[Reading, ...]:
        try:
            readings = self._lexicon.readings(token)
        except TextError:
            word = normalize(token.text).lower()
            phones = (self._lexicon.parse(self._guesser.guess(word)),) if self._guess else ()
            readings = ((SpokenWord(word, phones, guessed=True),),)
        guessed = {part.text: part.pronunciations for part in readings[0] if part.guessed}
        if guessed and not self._guess:
            raise TextError(f"{next(iter(guessed))!r} is not in the dictionary")
        self.guessed |= guessed
        return readings

    @cached_property
    def _guesser(self) -> Guesser:
        return g2p.train(self._lexicon.dictionary)


def usual_phones(transcript: Transcript) -> list[str]:
    """The phones of each word's first pronunciation."""
    return [phone for ways in transcript for part in ways[0] for phone in part.pronunciations[0]]
