"""Parse Sphinx's finite-state grammars."""

import math
from pathlib import Path

from elocute.models.grammars.model import MAX_ARCS, Arc
from elocute.models.grammars.source import error_at

_HEADER = ("NUM_STATES", "START_STATE", "FINAL_STATE")
_SHORT = {name[0]: name for name in (*_HEADER, "TRANSITION")}


def parse_fsg(text: str, path: Path) -> tuple[int, int, list[Arc]]:
    """The start state, the final state and the arcs, of a text that opens with FSG_BEGIN."""
    numbered = enumerate(map(str.split, text.split("\n")), start=1)
    rows = ((line, fields) for line, fields in numbered if fields and fields[0][0] != "#")
    line, _ = next(rows)
    header: list[int] = []
    arcs: list[Arc] = []
    try:
        for line, (keyword, *values) in rows:
            keyword = _SHORT.get(keyword.upper(), keyword.upper())
            if len(header) < len(_HEADER):
                if keyword != _HEADER[len(header)] or not values:
                    raise ValueError(f"expected {_HEADER[len(header)]} and a number")
                header.append(_number(values[0], header[0] if header else math.inf))
            elif keyword == "FSG_END":
                return header[1], header[2], arcs
            elif keyword != "TRANSITION":
                raise ValueError(f"expected TRANSITION or FSG_END, found {keyword[:40]!r}")
            elif len(arcs) == MAX_ARCS:
                raise ValueError(f"the grammar is over the limit of {MAX_ARCS:,} transitions")
            else:
                arcs.append(_arc(values, header[0], line))
    except ValueError as error:
        raise error_at(path, line, str(error)) from None
    raise error_at(path, line, "the file ends before FSG_END")


def _arc(values: list[str], states: int, line: int) -> Arc:
    values = values[: next((i for i, v in enumerate(values) if v.startswith("#")), None)]
    if len(values) not in (3, 4):
        raise ValueError("a transition has two states, a probability and at most one word")
    try:
        probability = float(values[2])
    except ValueError:
        probability = math.nan
    if not 0 < probability <= 1:
        raise ValueError(f"expected a probability above 0 and up to 1, found {values[2][:40]!r}")
    source, target = (_number(value, states) for value in values[:2])
    return Arc(source, target, values[3] if values[3:] else None, math.log(probability), line)


def _number(text: str, states: float) -> int:
    if not text.isdecimal():
        raise ValueError(f"expected a whole number, found {text[:40]!r}")
    if int(text) >= states:
        raise ValueError(f"there is no state {text}: NUM_STATES is {states}, and the first is 0")
    return int(text)
