"""List the phrases that a token can be read as, taking it apart where it is not one word."""

import re
from collections.abc import Callable
from typing import TypeAlias

from elocute.text.characters import fold_accents, kinds, normalize
from elocute.text.choices import MAX_READINGS, join
from elocute.text.numerals import CURRENCY, Context, numeral
from elocute.text.quantities import counted, currency_names, unit_names
from elocute.text.shorthand import expansions, may_expand
from elocute.text.tokens import Token
from elocute.text.vocabulary import SIGNS

Known: TypeAlias = Callable[[str], bool]

_LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_DIGIT = re.compile(r"\d")
_DOTTED = re.compile(r"[A-Za-z](?:\.[A-Za-z])+")
# Possessives, contractions and plurals like "CDs", but not decades.
_ENDING = re.compile(r"(.+?)(?:(?<!\d0)(?i:('(?:s|ll|d|ve|re)))|(?<=[A-Z.\d][A-Z\d])(?<!\d0)s)")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_RANGE_DASH = re.compile(r"\d(?:%|[ap]m)?(?:\s?[–‒]\s?|\s-\s)$")
_VOWEL = re.compile(r"[aeiouy]")
_CONSONANT_CLUSTER = re.compile(r"[^aeiouy]{3}")
# Ways to take a token apart, from coarse to fine.
_PARTS = (
    re.compile(r"[^-]+"),
    re.compile(rf"{CURRENCY}?\d+(?:[.,:]\d+)*(?:%|(?:st|nd|rd|th)\b)?|{_LETTERS.pattern}|\S"),
    re.compile(rf"\d+|{_LETTERS.pattern}|\S"),
)
_QUOTES = ("'", "’", "‘")


def phrases(token: Token, known: Known) -> list[str]:
    """Readings as lower-case words between spaces, the commonest first.

    A capital stands for the name of that letter. `known` says whether a dictionary has a word.
    """
    text, _, _, before, after = token
    word = text.lower()
    if (
        word.isalpha()
        and word.isascii()
        and word != "z"
        and not may_expand(word, before, after)
        and (not text.isupper() or len(text) == 1 or _in_capitals(before, after))
        and not (before.endswith(_QUOTES) or after.startswith(_QUOTES))
        and known(word)
    ):
        return [word]

    text, context = normalize(text), Context(normalize(before), normalize(after))
    readings = _read(text, context, known)
    if _DIGIT.search(text, 0, 2) and _RANGE_DASH.search(context.before):
        readings = join(["to", "", "through"], readings)
    # A sign without a reading is passed on as it is, so that it is reported.
    return [phrase for phrase in dict.fromkeys(readings) if phrase][:MAX_READINGS] or [word]


def _read(word: str, context: Context, known: Known) -> list[str]:
    if _DIGIT.search(word):
        listed = [word.lower()] if known(word.lower()) else []
        return listed + numeral(word, context) or _composed(word, context, known)
    likely, possible = expansions(word, context)
    written = _listed(word, context, known)
    if not written and not likely:
        written = _composed(word, context, known)
    return likely + written + possible


def _listed(word: str, context: Context, known: Known) -> list[str]:
    """Dictionary entries, also with an apostrophe or period that the token lost ('em, U.S.)."""
    key = word.lower()
    forms = [key]
    if context.before.endswith("'"):
        forms.append(f"'{key}")
    if context.after.startswith("'"):
        forms.append(f"{key}'")
    if _DOTTED.fullmatch(word):
        return [*filter(known, [f"{key}.", key]), _spelled(word.replace(".", ""))]
    found = list(filter(known, forms))
    initials = word.isupper() and 2 <= len(word) <= 5 and not _in_capitals(*context)
    if found and word.isalpha() and (initials or key == "z"):  # the dictionary lacks "zed"
        found.append(_spelled(word))
    return found


def _composed(word: str, context: Context, known: Known) -> list[str]:
    """A word that the dictionary lacks, from its stem, its parts or its letters."""
    if (folded := fold_accents(word)) != word and not _LETTERS.fullmatch(word):
        return _read(folded, context, known)
    if inflected := _ENDING.fullmatch(word):
        ending = (inflected[2] or "'s").lower()
        return [stem + ending for stem in _read(inflected[1], context, known) if stem]
    if _LETTERS.fullmatch(word):
        return _unlisted(word, context, known)
    if len(word) == 1:
        return _sign(word)
    if word.startswith("°") and (names := unit_names(word)):
        return counted(names, one=False)
    for pattern in _PARTS:
        if (parts := pattern.findall(word)) != [word]:
            # A part's neighbours are not the token's; all that carries over is the letter case.
            inner = Context(after="" if _in_capitals(*context) else "x")
            return join(*(_read(part, inner, known) for part in parts))
    return [word]


def _unlisted(word: str, context: Context, known: Known) -> list[str]:
    key, letters = word.lower(), fold_accents(word).lower()
    humps = _CAMEL_CASE.split(word)
    if len(humps) > 1 and all(known(hump.lower()) for hump in humps):
        return [" ".join(humps).lower()]
    if "'" in word or len(word) > 6:
        return [key]
    if not _VOWEL.search(letters) or len(word) == 1:
        return [_spelled(word)] if word.isupper() or len(word) == 1 else [_spelled(word), key]
    if not word.isupper():
        return [key]
    if _in_capitals(*context):
        return [key, _spelled(word)] if len(word) <= 4 else [key]
    if len(word) <= 3 or _CONSONANT_CLUSTER.search(letters):
        return [_spelled(word), key]
    return [key, _spelled(word)]


def _sign(character: str) -> list[str]:
    kind = kinds(character)
    if kind == "$":
        return counted(currency_names(character), one=False)
    return SIGNS.get(character, [character if kind == "a" else ""])


def _spelled(word: str) -> str:
    return " ".join(fold_accents(word).upper())


def _in_capitals(before: str, after: str) -> bool:
    """Whether capitals are the style of the prompt, and so no sign of an initialism."""
    around = before + after
    return around == around.upper()
