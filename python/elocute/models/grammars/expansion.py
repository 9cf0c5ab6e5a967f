"""Unfold JSGF rules into a finite-state graph."""

import math
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias

from elocute.cancellation import checkpoint
from elocute.errors import ModelError
from elocute.models.grammars.imports import Library
from elocute.models.grammars.jsgf import (
    Choice,
    Expansion,
    Reference,
    Repeat,
    RuleFile,
    Series,
    Word,
)
from elocute.models.grammars.model import MAX_ARCS, Arc
from elocute.models.grammars.source import error_at

_START, _FINAL = 0, 1
_HALF = math.log(0.5)
_RuleName: TypeAlias = tuple[Path, str]


class _Task(NamedTuple):
    """Join two states by what `part` allows. Nothing may enter `source` or leave `target`."""

    file: RuleFile
    part: Expansion
    source: int
    target: int
    log_probability: float


def expand(main: RuleFile, rule: str | None) -> tuple[int, int, list[Arc]]:
    """The start state, the final state and the arcs."""
    library = Library(main)
    for defined in main.rules.values():
        for reference in defined.references:
            library.resolve(main, reference)
    name = _start_rule(main, rule)
    states = count(2)
    arcs: list[Arc] = []
    # Uses of a rule that lead to the same state share one copy, which makes right recursion a loop.
    copies: dict[tuple[_RuleName, int], int] = {}
    open_rules: set[_RuleName] = set()
    line = main.rules[name].body.line
    waiting: list[_Task | _RuleName] = [_Task(main, Reference(name, line), _START, _FINAL, 0.0)]
    while waiting:
        task = waiting.pop()
        if not isinstance(task, _Task):
            open_rules.remove(task)
            continue
        file, part, source, target, weight = task
        match part:
            case Word(text):
                arcs.append(Arc(source, target, text, weight, part.line))
            case Choice([]):  # <VOID> leads nowhere, but counts against the limit
                arcs.append(Arc(source, next(states), None, weight, part.line))
            case Choice(options):
                waiting += (_Task(file, o, source, target, weight + w) for w, o in options[::-1])
            case Series(parts):
                for later in parts[:0:-1]:
                    waiting.append(_Task(file, later, between := next(states), target, 0.0))
                    target = between
                waiting.append(_Task(file, parts[0], source, target, weight))
            case Repeat(repeated):
                before, after = next(states), next(states)
                links = (source, before, weight), (after, before, _HALF), (after, target, _HALF)
                arcs += (Arc(a, b, None, w, part.line) for a, b, w in links)
                waiting.append(_Task(file, repeated, before, after, 0.0))
            case Reference():
                checkpoint()
                owner, called = library.resolve(file, part)
                key = owner.path, called
                if (key, target) not in copies:
                    if key in open_rules:
                        complaint = "may use itself only as its last item (right recursion)"
                        raise error_at(file.path, part.line, f"<{called}> {complaint}")
                    open_rules.add(key)
                    entry = copies[key, target] = next(states)
                    waiting += key, _Task(owner, owner.rules[called].body, entry, target, 0.0)
                arcs.append(Arc(source, copies[key, target], None, weight, part.line))
        if len(arcs) > MAX_ARCS:
            complaint = f"<{name}> unfolds into more than {MAX_ARCS:,} transitions"
            raise error_at(main.path, line, f"{complaint}: use an n-gram model instead")
    return _START, _FINAL, arcs


def _start_rule(file: RuleFile, wanted: str | None) -> str:
    public = [name for name, rule in file.rules.items() if rule.public]
    if wanted is None:
        if not public:
            raise ModelError(f"{file.path} has no public rule, like public <a> = yes | no;")
        return public[0]
    name = wanted.strip("<>").removeprefix(f"{file.name}.")
    if name not in file.rules:
        raise ModelError(f"{file.path} has no rule <{name}>; its public rules are {public}")
    return name
