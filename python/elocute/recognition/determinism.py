"""Give a grammar one arc at most per state and word, so that each state is one lexical tree."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from elocute.cancellation import checkpoint
from elocute.models.grammars import Grammar

_MAX_WORK = 5_000_000  # arcs followed
# How far a state lags behind the best of its set is rounded and bounded, so the sets are finite.
_LAG_DIGITS, _MAX_LAG = 2, 12.0

# Some of the grammar's states, each with a cost: a negated natural log.
_Costs: TypeAlias = Iterable[tuple[int, float]]


class Automaton(NamedTuple):
    """State 0 is the start. An arc is a source, a target, a word and a log probability."""

    arcs: list[tuple[int, int, str, float]]
    final_weights: list[float]


def determinise(grammar: Grammar) -> Automaton:
    """The same sentences, each with its best path's weight. `OverflowError` past the limit."""
    jumps, spoken = defaultdict(list), defaultdict(list)
    for source, target, word, log_probability, _ in grammar.arcs:
        cost = max(-log_probability, 0)
        if word is None:
            jumps[source].append((target, cost))
        else:
            spoken[source].append((word, target, cost))

    def skip_lone_jumps(state: int, cost: float) -> tuple[int, float]:
        """Otherwise each alternative of a long list would get its own copy of what follows."""
        while len(jumps[state]) == 1 and not spoken[state] and state != grammar.final:
            state, cost = jumps[state][0][0], cost + jumps[state][0][1]
        return state, cost

    sets = [frozenset([(grammar.start, 0.0)])]
    numbers, automaton, work = {sets[0]: 0}, Automaton([], []), 0
    for source, members in enumerate(sets):
        checkpoint()
        reached = _closure(members, jumps)
        automaton.final_weights.append(-reached.get(grammar.final, math.inf))
        onward: dict[str, dict[int, float]] = defaultdict(dict)
        for state, so_far in reached.items():
            work += 1 + len(spoken[state])
            for word, target, cost in spoken[state]:
                target, cost = skip_lone_jumps(target, so_far + cost)
                onward[word][target] = min(cost, onward[word].get(target, math.inf))
        if work > _MAX_WORK:
            raise OverflowError
        for word, costs in onward.items():
            least = min(costs.values())
            after = frozenset(
                (state, min(round(cost - least, _LAG_DIGITS), _MAX_LAG))
                for state, cost in costs.items()
            )
            if numbers.setdefault(after, len(sets)) == len(sets):
                sets.append(after)
            automaton.arcs.append((source, numbers[after], word, -least))
    return automaton


def _closure(members: _Costs, jumps: dict[int, list[tuple[int, float]]]) -> dict[int, float]:
    """The least cost of each state that jumps alone can reach."""
    reached: dict[int, float] = {}
    waiting = sorted((cost, state) for state, cost in members)
    while waiting:
        so_far, state = heapq.heappop(waiting)
        if state not in reached:
            reached[state] = so_far
            for target, cost in jumps[state]:
                heapq.heappush(waiting, (so_far + cost, target))
    return reached
