"""A grammar as a weighted finite-state graph."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

MAX_ARCS = 1_000_000


class Arc(NamedTuple):
    """A transition. One without a word takes no speech, and such arcs may form cycles."""

    source: int
    target: int
    word: str | None
    log_probability: float  # natural log, finite
    line: int


class Grammar(NamedTuple):
    """Its sentences are the paths from `start` to `final`, and every state lies on one."""

    states: int
    start: int
    final: int
    arcs: list[Arc]


def trim(start: int, final: int, arcs: list[Arc]) -> Grammar | None:
    """The part of a graph that lies between `start` and `final`, or None if it has no word."""
    useful = _reached(start, ((arc.source, arc.target) for arc in arcs))
    useful &= _reached(final, ((arc.target, arc.source) for arc in arcs))
    number = {state: index for index, state in enumerate(sorted(useful))}
    kept = [
        Arc(number[source], number[target], word, log_probability, line)
        for source, target, word, log_probability, line in arcs
        if source in number and target in number
    ]
    if not any(arc.word for arc in kept):
        return None
    return Grammar(len(number), number[start], number[final], kept)


def _reached(origin: int, links: Iterable[tuple[int, int]]) -> set[int]:
    onward = defaultdict(set)
    for source, target in links:
        onward[source].add(target)
    reached, waiting = {origin}, [origin]
    while waiting:
        new = onward[waiting.pop()] - reached
        reached |= new
        waiting += new
    return reached
