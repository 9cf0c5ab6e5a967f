"""Recognise what a token with digits is (a price, a time, a date, a range...) and read it."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from elocute.text import calendar
from elocute.text.choices import join
from elocute.text.numbers import NUMBER, amount, digits, fraction_part, label, ordinals, two_digits
from elocute.text.quantities import counted, currency_names, measure, money, plural, unit_names
from elocute.text.vocabulary import MONTHS, SCALES


class Context(NamedTuple):
    """The normalised text on either side of a token."""

    before: str = ""
    after: str = ""


CURRENCY = r"[$¢-¥฿₠-₿]"
_MONTH = "|".join(f"{month}|{month[:3]}" for month in MONTHS) + "|sept"
_AFTER_MONTH = re.compile(rf"\b(?:{_MONTH})\.?\s$", re.IGNORECASE)
_BEFORE_MONTH = re.compile(rf"\s(?:{_MONTH})\b", re.IGNORECASE)
_BEFORE_SCALE = re.compile(r"\s(?:thousand|[mb]illion|trillion|bn)\b", re.IGNORECASE)
_NEAR_TIME = re.compile(r"\s?[ap]\.?m\b", re.IGNORECASE)

_Rule: TypeAlias = Callable[[re.Match[str], Context], list[str]]
_RULES: list[tuple[re.Pattern[str], _Rule]] = []


def numeral(word: str, context: Context) -> list[str]:
    """The readings of every rule that fits the whole word, in the order of the rules."""
    return [
        phrase
        for pattern, rule in _RULES
        if (match := pattern.fullmatch(word))
        for phrase in rule(match, context)
    ]


def _reads(pattern: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _RULES.append((re.compile(pattern, re.IGNORECASE), rule))
        return rule

    return register


@_reads(r"([-+#])([^-+#]+)")
def _signed(match: re.Match[str], context: Context) -> list[str]:
    signs = {"-": ["minus", "negative"], "+": ["plus"], "#": ["number", "hashtag"]}
    return join(signs[match[1]], numeral(match[2], Context(after=context.after)))


@_reads(r"(\d\d?)(st|nd|rd|th)?")
def _day_of_month(match: re.Match[str], context: Context) -> list[str]:
    if not 1 <= int(match[1]) <= 31:
        return []
    day = ordinals(int(match[1]))
    if _BEFORE_MONTH.match(context.after):
        return join(["the", ""], day, ["of", ""])
    return join(["", "the"], day) if _AFTER_MONTH.search(context.before) else []


@_reads(r"(\d\d?)(?:([:.])(\d\d)(?::(\d\d))?)?(?:([ap])\.?m)?")
def _time(match: re.Match[str], context: Context) -> list[str]:
    hour, separator, minute, second, half = match.groups()
    half_day = f"{half.upper()} M" if half else ""
    if not separator:
        return join(amount(hour), half_day) if half else []
    announced = half or _NEAR_TIME.match(context.after)
    if separator == "." and not announced and not context.before.lower().endswith("at "):
        return []
    times = calendar.clock(int(hour), int(minute))
    if announced:
        times.sort(key=lambda phrase: phrase.endswith("o'clock"))
    if second and int(second):
        seconds = [two_digits(int(second)), f"and {measure(str(int(second)), ['second'])[0]}"]
        times = join(times[:2], seconds)
    return join(times, half_day)


@_reads(r"\d+")
def _digits(match: re.Match[str], context: Context) -> list[str]:
    return label(match[0])


@_reads(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
def _year_first_date(match: re.Match[str], context: Context) -> list[str]:
    return calendar.date(match[1], int(match[3]), int(match[4]))


@_reads(r"(\d\d?)([-/.])(\d\d?)\2(\d\d|\d{4})")
def _year_last_date(match: re.Match[str], context: Context) -> list[str]:
    first, second, year = int(match[1]), int(match[3]), match[4]
    dates = calendar.date(year, first, second) + calendar.date(year, second, first)
    return dates + join(amount(match[1]), amount(match[3]), label(year)[0]) if dates else []


@_reads(rf"(?!\d+$){NUMBER}")
def _amount(match: re.Match[str], context: Context) -> list[str]:
    if "/" in match[0] and re.search(r"(?<!\S)\d\d?\s$", context.before):
        return join("and", fraction_part(match[0])) + amount(match[0])
    return amount(match[0])


@_reads(r"(\d\d?)/(\d\d?)")
def _short_date(match: re.Match[str], context: Context) -> list[str]:
    if not re.search(r"\b(?:on|by|until|from|due)\s$", context.before, re.IGNORECASE):
        return []
    first, second = int(match[1]), int(match[2])
    return calendar.date("", first, second)[:2] + calendar.date("", second, first)[:2]


@_reads(r"(\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:st|nd|rd|th)")
def _ordinal(match: re.Match[str], context: Context) -> list[str]:
    return ordinals(int(match[1].replace(",", "")))


@_reads(r"(\d{0,3}0)'?s")
def _decade(match: re.Match[str], context: Context) -> list[str]:
    return [plural(label(match[1])[0])]


@_reads(rf"({CURRENCY})(-?)({NUMBER})({'|'.join(SCALES)})?")
def _price(match: re.Match[str], context: Context) -> list[str]:
    sign, minus, number, scale = match.groups()
    if scale:
        names = counted(currency_names(sign), one=False)
        prices = join(amount(number), SCALES.get(scale.lower(), []), [*names, ""])
    elif _BEFORE_SCALE.match(context.after):
        prices = amount(number) + money(sign, number)[:1]  # mostly, "dollars" follows "million"
    else:
        prices = money(sign, number)
    return join(["minus", "negative"] if minus else "", prices)


@_reads(rf"({NUMBER})({CURRENCY})")
def _price_sign_last(match: re.Match[str], context: Context) -> list[str]:
    return money(match[2], match[1])


@_reads(rf"({NUMBER})-?([^\d\s.,-][^-]*)")
def _measurement(match: re.Match[str], context: Context) -> list[str]:
    number, symbol = match.groups()
    if not (names := unit_names(symbol)) or (symbol == "s" and len(number) == 4):
        return []
    letters = " ".join(symbol.upper()) if re.fullmatch("(?!s$)[A-Za-z]+", symbol) else []
    return measure(number, names) + join(amount(number)[0], letters)


@_reads(r"(\d)'(\d\d?)")
def _height(match: re.Match[str], context: Context) -> list[str]:
    return join(amount(match[1]), ["foot", "feet", ""], amount(match[2]), ["", "inches"])


@_reads(rf"({NUMBER})([x×:^])({NUMBER})")
def _operation(match: re.Match[str], context: Context) -> list[str]:
    left, operator, right = match.groups()
    if operator == "^":
        power = {"2": ["squared"], "3": ["cubed"]}.get(right, [])
        return join(amount(left), power + join("to the power of", amount(right)))
    if operator != ":":
        return join(amount(left), ["by", "times"], amount(right))
    return [] if right.startswith("0") else join(amount(left), ["to", ""], amount(right))


@_reads(r"\d+(?:-\d+){2,}|\d{3}-\d{4}")
def _telephone_number(match: re.Match[str], context: Context) -> list[str]:
    groups = match[0].split("-")
    return digits("".join(groups)) + join(*(label(group)[:2] for group in groups))[:4]


@_reads(rf"({CURRENCY}?)([\d.][^-]*)-{CURRENCY}?([\d.][^-]*)")
def _range(match: re.Match[str], context: Context) -> list[str]:
    sign, low, high = match.groups()
    links = ["to", "", "through", "and"]
    return join(numeral(low, Context())[:3], links, numeral(sign + high, context)[:3])
