"""Find which of a prompt's words were said at all, with any model's mixtures alone.

The N best hypotheses only choose among a word's competitors, so they cannot tell.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.lexicon import Reading
from elocute.models.acoustic import AcousticModel
from elocute.models.parameters import SILENCE, Topology
from elocute.recognition.graphs import SearchGraph, Segment, Take, WordGraph
from elocute.scoring.following import SHORTEST_INSERTION, add_jump, add_skips, in_order, joined

_OTHER_SPEECH = "other speech"  # a phone of our own; no model's has a space

# A state's cost in a frame is how far it scores below the best. Models differ in how far apart
# their scores lie, so each recording's are scaled until the best quarter ends at `_QUARTILE`.
_QUARTILE, _HIGHEST_COST, _OTHER_COST = 5.0, 10.0, 3.5
_PAUSE_COST = 2.5  # at most, in a frame without the energy of speech
_SAMPLE = 256  # frames that set the scale

# Penalties, in the same unit.
_SKIP, _EACH_FURTHER_WORD, _STOP, _INSERT = 16.0, 8.0, 10.0, 35.0
_JUMP = 85.0  # with the other speech that follows, it leaves the beam unless the reader is lost
_SEARCH = _engine.SearchOptions(beam=120, max_active=400)
_LOST_PHONES, _LANDINGS, _LANE_REACH = 12, 2000, 10


class Costs(NamedTuple):
    """Puts a path's natural logs on the scale of costs."""

    best: NDArray[np.float64]  # [frames + 1]: the running sum of each frame's best score
    scale: float

    def per_frame(self, segment: Segment) -> float:
        shortfall = self.best[segment.end] - self.best[segment.start] - segment.score
        return float(self.scale * shortfall / (segment.end - segment.start))


class Trail(NamedTuple):
    """What the reader did. The takes' phones are the follower's, not the model's."""

    takes: list[Take]  # in the prompt's order
    phone_costs: list[list[float]]  # per take and phone, for a frame
    inserted: list[tuple[int, int]]  # frames
    costs: Costs


class Follower:
    """Immutable, so threads can share it. It searches the context-independent states."""

    def __init__(self, model: AcousticModel, rows: Mapping[str, int]) -> None:
        """`rows` numbers the phones in the tables that `follow` gets, silence among them."""
        speech = [phone for phone in rows if phone != SILENCE]
        phones = (*speech, SILENCE, _OTHER_SPEECH)
        own = np.array([rows[phone] for phone in phones[:-1]])
        self._rows = (own[:, None] * model.states + np.arange(model.states)).ravel()
        stay, step = (np.eye(model.states, model.states + 1, k, np.float32) for k in (0, 1))
        onward = min(model.states / 10, 0.9)  # so that a phone lasts ten frames on average
        transitions = [(1 - onward) * stay + onward * step] * len(speech)
        transitions += [0.9 * stay + 0.1 * step, stay + step]
        filler = tuple(phone not in speech for phone in phones)
        hmms = Topology.monophones(phones, filler, np.array(transitions)).build()
        index = {phone: i for i, phone in enumerate(phones)}
        self._graph_model = replace(model, phones=phones, phone_index=index, hmms=hmms)

    def graph(self, readings: Sequence[tuple[Reading, ...]]) -> SearchGraph:
        """The reader may pause, say something else, skip ahead or stop.

        A lane passes a dozen words within the beam, and a jump any number.
        """
        count = len(readings)
        graph = WordGraph(self._graph_model, count + 1)
        for word, ways in enumerate(readings):
            graph.add_word(word, word + 1, word, ways)
            graph.add(word, count, penalty=_STOP)
        add_skips(graph, count, _SKIP, _EACH_FURTHER_WORD)
        for state in range(count + 1):
            graph.add_pause(state, 0)
            graph.add(state, state, [_OTHER_SPEECH], _INSERT)
        if count > _LANE_REACH:
            add_jump(graph, count, [_OTHER_SPEECH] * _LOST_PHONES, _JUMP, _LANDINGS)
        return graph.compile(count)

    def follow(self, graph: SearchGraph, scores: _engine.Frames, speech: NDArray[np.bool]) -> Trail:
        """`scores` is [phones * states, frames]. Some frame must be `speech`."""
        table, costs = self._table(scores, speech)
        path = graph.best_path(_engine.TableScorer(table), _SEARCH)
        takes, dropped = in_order(graph.takes(path))
        other = self._graph_model.phone_index[_OTHER_SPEECH]
        extra = [s for s in path if s.phone == other] + [s for t in dropped for s in t.segments]
        spans = [(s.start, s.end) for s in joined(sorted(extra, key=lambda s: s.start))]
        inserted = [(a, b) for a, b in spans if speech[a:b].sum() >= SHORTEST_INSERTION]
        return Trail(takes, _phone_costs(takes), inserted, costs)

    def _table(
        self, scores: _engine.Frames, speech: NDArray[np.bool]
    ) -> tuple[_engine.Frames, Costs]:
        """Negated costs, as [the states of the graph's phones, frames]."""
        states = self._graph_model.states
        table = np.full((len(self._rows) + states, len(speech)), -_OTHER_COST, np.float32)
        own = table[:-states]
        scores.array.take(self._rows, 0, own, "clip")
        best = own.max(axis=0)
        own -= best
        spoken = np.flatnonzero(speech)
        sample = np.sort(own.T[spoken[:: 1 + len(spoken) // _SAMPLE]])
        scale = _QUARTILE / max(-float(sample[:, -len(own) // 4].mean()), 1e-3)
        own *= scale
        np.maximum(own, -_HIGHEST_COST, out=own)
        np.maximum(own[-states:], -_PAUSE_COST, out=own[-states:], where=~speech)
        return _engine.Frames(table), Costs(np.append(0, best.cumsum(dtype=float)), scale)


def _phone_costs(takes: Sequence[Take]) -> list[list[float]]:
    """A word's first phone bears the penalty of the skip that led to it, which is taken off."""
    costs, expected = [], 0
    for take in takes:
        skipped, expected = take.word - expected, take.word + 1
        first, *rest = take.segments
        if skipped:
            penalty = _SKIP + (skipped - 1) * _EACH_FURTHER_WORD
            first = first._replace(score=min(first.score + penalty, 0))
        costs.append([-s.score / (s.end - s.start) for s in (first, *rest)])
    return costs
