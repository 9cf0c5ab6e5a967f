"""Read plain numbers: cardinals, ordinals, years, strings of digits, decimals and fractions."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from elocute.text.choices import join

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_INTEGER = r"(?:\d{1,3}(?:,\d{3})+|\d+)"
NUMBER = rf"(?:\d+ \d+/\d+|\d+/\d+|{_INTEGER}?\.\d+|{_INTEGER})"

_LONGEST_CARDINAL = 15  # digits: up to the trillions
_SCALES = "hundred|thousand|million|billion|trillion"
_PLACE_OF_AND = re.compile(
    rf"(?<=hundred) (?!{_SCALES})|(?:(?<=thousand)|(?<=illion)) (?!.*(?:{_SCALES}))"
)
_LEADING_ONE = re.compile(rf"^one (?={_SCALES})")
_DENOMINATORS = {2: [("half", "halves")], 4: [("quarter", "quarters"), ("fourth", "fourths")]}


def cardinals(value: int) -> list[str]:
    """With and without "and", with "a" for "one", and in hundreds ("twelve hundred")."""
    readings = _variants(_spell(value))
    hundreds, rest = divmod(value, 100)
    if 10 < hundreds < 100 and hundreds % 10:
        readings += join(
            _spell(hundreds), "hundred", join(["", "and"], _spell(rest)) if rest else ""
        )
    return readings


def ordinals(value: int) -> list[str]:
    spelled = _spell(value, "spellout-ordinal")
    return _variants(spelled) + re.findall(rf"^one ((?:{_SCALES})th)$", spelled)


def pairs(value: int) -> str:
    """Three or four digits as years and room numbers are read: "nineteen oh five"."""
    high, low = divmod(value, 100)
    return f"{_spell(high)} {two_digits(low) if low else 'hundred'}"


def two_digits(value: int) -> str:
    """1 to 99 as the second half of a year or a time."""
    return _spell(value) if value >= 10 else f"oh {_spell(value)}"


def digits(text: str) -> list[str]:
    """One by one, with 0 as "zero" or as "oh"."""
    phrase = " ".join(_spell(int(digit)) for digit in text)
    return list(dict.fromkeys([phrase, phrase.replace("zero", "oh")]))


def label(text: str) -> list[str]:
    """Digits that may be an amount, but also a year, a room or a code."""
    value = int(text)
    if len(text) == 1:
        return amount(text) + (["oh", "nil"] if value == 0 else [])
    if int(text[0]) == 0:
        return digits(text)[::-1] + (cardinals(value) if len(text) == 2 else [])
    if len(text) == 2:
        return cardinals(value)
    if len(text) > 4:
        return (
            digits(text) + amount(text)
            if len(text) > 6 and value % 1000
            else amount(text) + digits(text)
        )
    paired = [pairs(value)] if value % 1000 else []
    if 1010 <= value < 2000 or 2010 <= value < 2100:
        return paired + cardinals(value) + digits(text)
    return cardinals(value) + paired + digits(text)


def amount(text: str) -> list[str]:
    """What `NUMBER` matches, read as a quantity."""
    if " " in text:
        whole, part = text.split()
        return join(amount(whole), "and", fraction_part(part))
    if "/" in text:
        return _fraction(*text.split("/"))
    whole, point, decimals = text.replace(",", "").partition(".")
    if not point:
        return cardinals(int(whole)) if len(whole) <= _LONGEST_CARDINAL else digits(whole)
    if not whole:
        units = ["", "zero"]
    else:
        units = amount(whole) if int(whole) else ["zero", "", "oh", "naught"]
    as_number = cardinals(int(decimals)) if len(decimals) == 2 and int(decimals) >= 10 else []
    return join(units, "point", digits(decimals) + as_number)


def fraction_part(text: str) -> list[str]:
    """A fraction that follows a whole number, where "a half" is commoner than "one half"."""
    return sorted(amount(text)[:3], key=lambda phrase: not phrase.startswith(("a ", "an ")))


def _fraction(top: str, bottom: str) -> list[str]:
    numerator, denominator = int(top), int(bottom)
    plain = join(amount(top), ["over", "out of", ""], amount(bottom))
    if not (numerator < denominator and 2 <= denominator <= 1000):
        return join(amount(top), "", amount(bottom)) + plain
    names = _DENOMINATORS.get(denominator) or [(name, f"{name}s") for name in ordinals(denominator)]
    if numerator != 1:
        return join(amount(top), [plural for _, plural in names]) + plain
    singulars = [singular for singular, _ in names]
    article = "an" if singulars[0].startswith("e") else "a"
    return join(["one", article, ""], singulars) + plain


def _variants(spelled: str) -> list[str]:
    forms = list(dict.fromkeys([spelled, _PLACE_OF_AND.sub(" and ", spelled)]))
    return forms + [_LEADING_ONE.sub("a ", form) for form in forms if _LEADING_ONE.match(form)]


@lru_cache(maxsize=4096)
def _spell(value: int, rules: str = "spellout-cardinal") -> str:
    return _engine().format_number(value, ruleset_names=[rules]).text.replace("-", " ")


@cache
def _engine() -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language("en")
