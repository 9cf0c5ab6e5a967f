"""Read times of day and dates."""

from elocute.text.choices import join
from elocute.text.numbers import cardinals, label, ordinals, two_digits
from elocute.text.vocabulary import MONTHS

_PARTS_OF_HOUR = {15: ["quarter", "a quarter"], 30: ["half"]}


def clock(hour: int, minute: int) -> list[str]:
    """As written, on the twelve-hour clock, and as "past" or "to" an hour."""
    if hour > 24 or minute > 59:
        return []
    written, on_dial, coming = (cardinals(h)[0] for h in (hour, (hour - 1) % 12 + 1, hour % 12 + 1))
    if minute == 0:
        names = {0: ["midnight"], 12: ["noon"], 24: ["midnight"]}.get(hour, [])
        return [*join([on_dial, written], ["o'clock", ""]), f"{written} hundred", *names]
    readings = join([written, on_dial], two_digits(minute))
    distance = min(minute, 60 - minute)
    if distance % 5 == 0:
        relation = ["past", "after"] if minute < 30 else ["past" if minute == 30 else "to"]
        offsets = _PARTS_OF_HOUR.get(distance) or cardinals(distance)
        readings += join(offsets, relation, on_dial if minute <= 30 else coming)
    return readings


def date(year: str, month: int, day: int) -> list[str]:
    """Month first and day first. `year` may be empty. An impossible date has no reading."""
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return []
    name, nth = MONTHS[month - 1], ordinals(day)[0]
    days = [f"{name} {nth}", f"the {nth} of {name}", f"{name} the {nth}", f"{nth} of {name}"]
    return join(days, label(year)[:2] if year else "")[:6]
