"""Align the words that the follower found, and judge whether they were really said."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.recognition.graphs import Take, sentence_graph
from elocute.recognition.listener import BEAM, MAX_ACTIVE, Heard, Listener
from elocute.recognition.speech import has_speech, speech_mask
from elocute.results import Status
from elocute.scoring.coverage import status_of
from elocute.scoring.nbest.classes import ClassDecoder, Plan
from elocute.scoring.nbest.follower import Costs, Trail

# In the follower's costs, a native's phones lie near 1, a learner's near 2, and wrong ones near 4.
_TRIPHONE_COSTS = -2.0, 8.0  # the range that counts
_SURE, _HOPELESS = 2.3, 4.0  # a word's cost, between which the doubt about it rises from 0 to 1
# What a reading's cost gains from unexplained speech, from skipped words, and from missing ones.
_UNEXPLAINED, _SKIPPED, _MISSING, _MOST_MISSING = 5.5, 1.4, 2.0, 0.3
_PHONES_BY_CHANCE = 8  # so many turn up somewhere in any long stretch of speech
# The poorest readings of the right text cost as much as readings of another, so neither is refused.
# Over this range of a reading's cost, a further doubt about all its words rises from 0 to its most.
_ANOTHER_TEXT, _MOST_DOUBT = (3.2, 4.2), 0.7
_ACCENT = 0.7  # forgiven without a native model, which alone knows how such a reader sounds

_SEARCH = _engine.SearchOptions(BEAM, MAX_ACTIVE)


class Presence(NamedTuple):
    """Without speech, or off script, no word was said."""

    status: Status
    runs: Sequence[Sequence[Take]] = ()  # each of words in a row, with nothing else between
    doubts: Sequence[float] = ()  # per take: from 0, to 1 if it was surely something else
    inserted: Sequence[tuple[int, int]] = ()  # frames

    @property
    def takes(self) -> list[Take]:
        return [take for run in self.runs for take in run]


class _Run(NamedTuple):
    """Words [first, last), within frames [start, end)."""

    first: int
    last: int
    start: int
    end: int


def find_words(listener: Listener, decoder: ClassDecoder, plan: Plan, heard: Heard) -> Presence:
    """A word's cost is the mean of the follower's and of its triphones'."""
    if not has_speech(heard.observation):
        return Presence("no_speech")
    speech, words = speech_mask(heard.observation), len(plan.tokens)
    trail = decoder.follower.follow(plan.miscues, decoder.accent.plain_table(heard), speech)
    runs = _aligned(listener, plan, heard, _runs(trail, len(speech)))
    takes = {take.word: take for run in runs for take in run}
    found, costs, as_said = [], [], []
    for take, plain in zip(trail.takes, map(fmean, trail.phone_costs), strict=True):
        if take.word in takes:
            found.append(take)
            costs.append((plain + _triphone_cost(takes[take.word], trail.costs)) / 2)
            # A first-language variant is a poor reading of this text, not a reading of another.
            as_said.append(costs[-1] if take.reading in plan.readings[take.word] else plain)
    if not found:
        return Presence("off_script")
    cost = _reading_cost(found, as_said, words, speech)
    cost -= _ACCENT * (decoder.accent.variants == ("spelling",))
    trust = 1 - np.interp(cost, _ANOTHER_TEXT, (0, _MOST_DOUBT))
    doubts = (1 - trust * np.interp(costs, (_SURE, _HOPELESS), (1, 0))).tolist()
    return Presence(status_of(found[-1].word, len(found), words), runs, doubts, trail.inserted)


def _aligned(listener: Listener, plan: Plan, heard: Heard, runs: list[_Run]) -> list[list[Take]]:
    """A run is dropped if only its variants were short enough for its frames."""
    model, aligned = listener.model, []
    scorer = _engine.MixtureScorer(model.mixtures, heard.observation.features)
    for first, last, start, end in runs:
        whole = last - first == len(plan.tokens)
        graph = plan.sentence if whole else sentence_graph(model, plan.readings[first:last], first)
        if path := graph.best_path(scorer, _SEARCH, start, end):
            aligned.append(graph.takes(path))
    return aligned


def _triphone_cost(take: Take, costs: Costs) -> float:
    low, high = _TRIPHONE_COSTS
    return fmean([min(max(costs.per_frame(segment), low), high) for segment in take.segments])


def _runs(trail: Trail, frames: int) -> list[_Run]:
    """Each takes in the pause after it, and the one before unless another run has that."""
    nothing = -2
    events = [(take.start, take.end, take.word) for take in trail.takes]
    events = sorted(events + [(start, end, nothing) for start, end in trail.inserted])
    limits = [start for start, _, _ in events[1:]] + [frames]
    runs: list[_Run] = []
    reached, previous = 0, nothing
    for (start, end, word), limit in zip(events, limits, strict=False):
        if word == previous + 1:
            runs[-1] = runs[-1]._replace(last=word + 1, end=limit)
        elif word != nothing:
            runs.append(_Run(word, word + 1, reached if previous == nothing else start, limit))
        reached, previous = end, word
    return runs


def _reading_cost(
    takes: Sequence[Take], costs: Sequence[float], words: int, speech: NDArray[np.bool]
) -> float:
    """Other speech counts against a reading as far as words are missing, or are very few."""
    phones = [len(take.segments) for take in takes]
    unexplained = 1 - float(sum(speech[t.start : t.end].sum() for t in takes) / speech.sum())
    skipped, missing = 1 - len(takes) / (takes[-1].word + 1), 1 - len(takes) / words
    chance = min(_PHONES_BY_CHANCE / sum(phones), 1.5 * unexplained)
    return (
        fmean(costs, phones)
        + _UNEXPLAINED * unexplained * min(missing + chance, 1)
        + _SKIPPED * skipped
        + _MISSING * min(missing, _MOST_MISSING)
    )
