"""Read letters that stand for something else: abbreviations, units and Roman numerals."""

import re
from string import digits

from elocute.text import vocabulary
from elocute.text.choices import join
from elocute.text.numbers import NUMBER, cardinals, ordinals
from elocute.text.numerals import CURRENCY, Context
from elocute.text.quantities import counted, currency_names, unit_names

_ROMAN_NUMERALS = frozenset(
    tens + units
    for tens in ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
)
_ALWAYS = frozenset(vocabulary.ABBREVIATIONS) | {n for n in _ROMAN_NUMERALS if len(n) > 1}
_CANDIDATES = _ROMAN_NUMERALS.union(
    vocabulary.ABBREVIATIONS,
    vocabulary.AMBIGUOUS_ABBREVIATIONS,
    vocabulary.REFERENCES,
    (unit.lstrip("°").lower() for unit in vocabulary.UNITS),
    vocabulary.SCALES,
)
_FOLLOWERS = (".", *digits)
_CUES = (*digits, *vocabulary.NUMBERED, *vocabulary.MONARCHS)
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50}
_AFTER_NUMBER = re.compile(rf"({CURRENCY}?)({NUMBER})\s?(°?)$")
_BEFORE_NAME = re.compile(r"\.?\s+[A-Z]")
_BEFORE_NUMBER = re.compile(r"\.?\s?\d")


def may_expand(key: str, before: str, after: str) -> bool:
    """A quick test that spares `expansions` nearly every word, "in" and "I" included."""
    if key not in _CANDIDATES:
        return False
    return (
        key in _ALWAYS
        or not (before + after).isascii()
        or before.rstrip().lower().endswith(_CUES)
        or after.lstrip().startswith(_FOLLOWERS)
    )


def expansions(word: str, context: Context) -> tuple[list[str], list[str]]:
    """The readings that are likelier than the word as written, and those that are less likely."""
    key = word.lower()
    after_digit = context.before.rstrip(" °")[-1:].isdecimal()
    number = _AFTER_NUMBER.search(context.before) if after_digit else None
    likely = _unit(word, number, context.after) if number else []
    possible: list[str] = []
    if key in vocabulary.TITLES and _BEFORE_NAME.match(context.after):
        likely.append(vocabulary.TITLES[key])
    likely += vocabulary.ABBREVIATIONS.get(key, [])

    period, numbered = context.after.startswith("."), _BEFORE_NUMBER.match(context.after)
    if period and numbered:
        likely += vocabulary.REFERENCES.get(key, [])
    if word.istitle() and (period or number or numbered):
        sure = bool(number or numbered or _BEFORE_NAME.match(context.after))
        (likely if sure else possible).extend(vocabulary.AMBIGUOUS_ABBREVIATIONS.get(key, []))

    if key in _ROMAN_NUMERALS:
        readings, sure = _roman(word, context)
        (likely if sure else possible).extend(readings)
    return likely, possible


def _roman(word: str, context: Context) -> tuple[list[str], bool]:
    """The readings as a number, and whether the context calls for them."""
    words = context.before.split() if context.before[-1:].isspace() else []
    previous = words[-1].lstrip("\"'“(") if words else ""
    # "After the war I left", in capitals too, has no numeral.
    if previous.lower() in vocabulary.NUMBERED and (
        word not in "Ii" or previous.istitle() or context.after[:1] in ("", ".", ":", "\n")
    ):
        return cardinals(_roman_value(word)), True
    regnal = previous.lower() in vocabulary.MONARCHS
    if not word.isupper() or (len(word) == 1 and not regnal):
        return [], False
    value = _roman_value(word)
    plain, nth = cardinals(value), join("the", ordinals(value))
    return nth + plain if regnal else plain + nth, len(word) > 1 and (regnal or previous.istitle())


def _unit(word: str, number: re.Match[str], after: str) -> list[str]:
    sign, value, degree = number.groups()
    if sign:
        names = counted(currency_names(sign), one=False)
        return join(vocabulary.SCALES.get(word.lower(), []), [*names, ""])
    if word.lower() == "in" and not after.startswith("."):
        return []
    names = unit_names(degree + word)
    return counted(names, value == "1") if names else []


def _roman_value(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral.upper()]
    following = [*values[1:], 0]
    return sum(-v if v < after else v for v, after in zip(values, following, strict=True))
