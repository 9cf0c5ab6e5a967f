"""Read the pronunciations that a caller adds to the dictionary."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from elocute.errors import TextError
from elocute.files import StrPath
from elocute.lexicon.ipa import VOWELS
from elocute.models.dictionary import Pronunciation, read_dictionary
from elocute.text import tokenize
from elocute.text.characters import normalize

Extra: TypeAlias = Mapping[str, str | Sequence[str] | Sequence[Sequence[str]]] | StrPath
Parser: TypeAlias = Callable[[str | Sequence[str]], Pronunciation]


def read_extra(extra: Extra, parse: Parser) -> dict[str, tuple[Pronunciation, ...]]:
    """Parse every entry, under the form in which a prompt's word will be looked up."""
    source = "the lexicon"
    if isinstance(extra, str | os.PathLike):
        source, extra = os.fspath(extra), read_dictionary(extra)
    if not isinstance(extra, Mapping):
        raise TextError(f"a lexicon is a mapping or a path, not {type(extra).__name__}")
    entries: dict[str, tuple[Pronunciation, ...]] = {}
    for word, written in extra.items():
        try:
            key, pronunciations = _key(word), _pronunciations(written, parse)
        except TextError as error:
            raise TextError(f"entry {word!r} of {source}: {error}") from None
        entries[key] = tuple(dict.fromkeys([*entries.get(key, ()), *pronunciations]))
    return entries


def _key(word: object) -> str:
    if not isinstance(word, str) or not word.strip():
        raise TextError("its key must be a word")
    tokens = tokenize(word)
    if len(tokens) > 1:
        raise TextError("give each word an entry of its own")
    return normalize(tokens[0].text).lower()


def _pronunciations(written: Any, parse: Parser) -> list[Pronunciation]:
    if isinstance(written, str) or not isinstance(written, Sequence) or not written:
        return [parse(written)]
    parsed = [parse(item) for item in written]
    # ["K", "AE1", "T"] is one pronunciation, but ["AH", "EY"] are two.
    single_phones = all(isinstance(item, str) for item in written) and max(map(len, parsed)) == 1
    if single_phones and not VOWELS.issuperset(phones[0] for phones in parsed):
        return [tuple(phones[0] for phones in parsed)]
    return parsed
