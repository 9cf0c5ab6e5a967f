"""Read money and measurements."""

import re
import unicodedata

from elocute.text.choices import join
from elocute.text.numbers import amount, cardinals
from elocute.text.vocabulary import (
    CURRENCIES,
    HUNDREDTHS,
    IRREGULAR_PLURALS,
    UNCHANGED_IN_PLURAL,
    UNITS,
)

_MODIFIERS = frozenset({"square", "cubic", "kilowatt", "U"})


def plural(noun: str) -> str:
    """The regular plural."""
    if noun.endswith("ty"):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("x", "ch")) else f"{noun}s"


def counted(names: list[str], one: bool) -> list[str]:
    """Units after a number. The singular is always possible: "a five dollar bill"."""
    return names if one else list(dict.fromkeys([*map(_plural_unit, names), names[0]]))


def unit_names(symbol: str) -> list[str]:
    """The singular names of a unit, if it is one."""
    return UNITS.get(symbol if len(symbol) == 1 else symbol.lower(), [])


def currency_names(sign: str) -> list[str]:
    """The singular names of a currency sign. Unicode names the rarer ones."""
    return CURRENCIES.get(sign) or [
        unicodedata.name(sign, sign).removesuffix(" SIGN").split()[-1].lower()
    ]


def measure(number: str, names: list[str]) -> list[str]:
    """A number with its unit."""
    return join(amount(number), counted(names, number == "1"))


def money(sign: str, number: str) -> list[str]:
    """A price, with its decimals as cents where there are two."""
    names = currency_names(sign)
    price = re.fullmatch(r"([\d,]*)\.(\d\d)", number)
    if not price:
        return measure(number, names) + (["a " + names[0]] if number == "1" else [])
    whole, hundredths = price[1] or "0", int(price[2])
    if not hundredths:
        return money(sign, whole)
    in_units = money(sign, whole) if whole == "1" else join(amount(whole), _plural_unit(names[0]))
    cents = cardinals(hundredths)
    coins = join(cents, counted(HUNDREDTHS[sign], hundredths == 1)[0]) if sign in HUNDREDTHS else []
    as_decimal = measure(number, names)[:1]
    if not int(whole.replace(",", "")):
        return coins + as_decimal
    return [
        *join(in_units, "and", coins),
        *join(amount(whole), "oh" if hundredths < 10 else "", cents),
        *join(in_units, cents + coins),
        *as_decimal,
    ]


def _plural_unit(name: str) -> str:
    words = name.split()
    head = -1 if words[0] in _MODIFIERS else 0  # "square meters", but "meters per second"
    if not words[head].endswith(UNCHANGED_IN_PLURAL):
        words[head] = IRREGULAR_PLURALS.get(words[head]) or plural(words[head])
    return " ".join(words)
