"""Parse a pronunciation that a caller wrote in the model's phones, in ARPAbet or in IPA."""

import re
from collections.abc import Sequence

from elocute.errors import TextError
from elocute.lexicon.ipa import ARPABET, from_ipa
from elocute.models.dictionary import Pronunciation

MAX_LENGTH = 1_000  # characters
_TWO_TRANSCRIPTIONS = re.compile(r"[/\]]\s*+(?:[,;|]|or)\s*+[/\[]")
_SYMBOL = re.compile(r"[^\s,/\[\]{}]+")


def model_phone(symbol: str, phones: frozenset[str]) -> str | None:
    """The model's name for a phone that may have a stress digit or another letter case."""
    bare = symbol[:-1] if symbol[-1] in "012" else symbol
    for name in (symbol, bare, bare.upper(), bare.lower()):
        if name in phones:
            return name
    return None


def parse(pronunciation: str | Sequence[str], phones: frozenset[str], ipa: bool) -> Pronunciation:
    """The phones of one pronunciation. `ipa` says whether IPA may be mapped to ARPAbet."""
    text = _as_text(pronunciation)
    symbols: Sequence[str] = _SYMBOL.findall(text)
    if ipa and not all(model_phone(symbol, phones) for symbol in symbols) and _is_ipa(text):
        symbols = from_ipa(text)
    if not symbols:
        raise TextError(f"the pronunciation {text!r} has no phones")
    parsed = []
    for symbol in symbols:
        phone = model_phone(symbol, phones)
        if phone is None:
            raise TextError(
                f"{symbol!r} in {text!r} is not a phone of this model, "
                f"which has {' '.join(sorted(phones))}"
            )
        parsed.append(phone)
    return tuple(parsed)


def _as_text(pronunciation: object) -> str:
    if isinstance(pronunciation, str):
        text = pronunciation
    elif isinstance(pronunciation, Sequence) and all(isinstance(s, str) for s in pronunciation):
        text = " ".join(pronunciation)
    else:
        raise TextError(f"a pronunciation is a str or a list of str, not {pronunciation!r:.60}")
    if _TWO_TRANSCRIPTIONS.search(text, 0, MAX_LENGTH):
        raise TextError(f"{text[:60]!r} holds several pronunciations: give each separately")
    if len(text) > MAX_LENGTH:
        raise TextError(f"the pronunciation {text[:30]!r}… is over {MAX_LENGTH:,} characters long")
    return text


def _is_ipa(text: str) -> bool:
    """Whether it is not ARPAbet with a typing error, which must be reported as such."""
    if any(character.isupper() or character.isdigit() for character in text):
        return False
    digraphs = (symbol for symbol in _SYMBOL.findall(text) if len(symbol) == 2)
    return not text.isascii() or not any(symbol.upper() in ARPABET for symbol in digraphs)
