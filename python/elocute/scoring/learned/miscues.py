"""Follow a reader who may skip words, go back, add speech or stop."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from elocute import _engine
from elocute.lexicon import Reading
from elocute.models.acoustic import AcousticModel
from elocute.recognition.graphs import SearchGraph, Segment, Take, WordGraph
from elocute.text import Token

GARBAGE = "+SPN+"  # the model's phone that stands for any speech

# Penalties, on the joint scorer's scale of natural logs.
_SKIP = 30.0
_GO_BACK = 30.0
_EACH_FURTHER_WORD = 4.0
_INSERT = 25.0
_WRONG_PHONE = 10.0
_SEARCH = _engine.SearchOptions(beam=160, max_active=400)
_FRAMES_PER_PHONE = 4  # the least unexplained speech that can stand for a word


class Script(NamedTuple):
    """A prompt, ready for the search."""

    tokens: tuple[Token, ...]
    readings: list[tuple[Reading, ...]]
    graph: SearchGraph


class Trail(NamedTuple):
    """What the reader did."""

    path: list[Segment]  # every frame belongs to one
    takes: list[Take]  # at most one per word, in the prompt's order
    repeated: list[Take]
    inserted: list[Segment]


def miscue_graph(model: AcousticModel, readings: Sequence[tuple[Reading, ...]]) -> SearchGraph:
    """The sentence, with a lane beside it for skipping ahead and another for going back.

    A lane costs much to enter and little per word, since readers skip or repeat whole phrases.
    """
    count = len(readings)
    graph = _with_insertions(model, readings, 0)
    ahead, back = graph.new_states(count), graph.new_states(count)
    for word in range(count):
        graph.add(word, ahead + word, penalty=_SKIP)
        graph.add(ahead + word, word + 1)
        graph.add(word + 1, back + word, ["SIL"], _GO_BACK)
        graph.add(back + word, word)
        if word:
            graph.add(ahead + word - 1, ahead + word, penalty=_EACH_FURTHER_WORD)
            graph.add(back + word, back + word - 1, penalty=_EACH_FURTHER_WORD)
    return graph.compile(count, model.phone_index[GARBAGE], _WRONG_PHONE)


def follow(model: AcousticModel, script: Script, scorer: _engine.StateScorer) -> Trail:
    """Search the recording. Speech that stands where words are missing is taken for those words."""
    path = script.graph.best_path(scorer, _SEARCH)
    takes, repeated = _in_order(script.graph.takes(path))
    garbage = model.phone_index[GARBAGE]
    if len(takes) < len(script.tokens):
        path, takes = _fill_gaps(model, script, scorer, path, takes, repeated)
    return Trail(path, takes, repeated, [segment for segment in path if segment.phone == garbage])


def _with_insertions(
    model: AcousticModel, readings: Sequence[tuple[Reading, ...]], first_word: int
) -> WordGraph:
    graph = WordGraph(model, len(readings) + 1)
    graph.add_sentence(readings, first_word)
    for state in range(len(readings) + 1):
        graph.add(state, state, [GARBAGE], _INSERT)
    return graph


def _in_order(takes: list[Take]) -> tuple[list[Take], list[Take]]:
    """The longest run through the prompt, and the rest. Of two tries, the later one counts."""
    if all(a.word < b.word for a, b in pairwise(takes)):
        return takes, []
    ends: list[int] = []  # ends[n] is the last take of the best run of n + 1 words
    previous = []
    for i, take in enumerate(takes):
        length = bisect_left(ends, take.word, key=lambda end: takes[end].word)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [i]
    kept, i = set(), ends[-1]
    while i >= 0:
        kept.add(i)
        i = previous[i]
    return [takes[i] for i in sorted(kept)], [t for i, t in enumerate(takes) if i not in kept]


def _fill_gaps(
    model: AcousticModel,
    script: Script,
    scorer: _engine.StateScorer,
    path: list[Segment],
    takes: list[Take],
    repeated: list[Take],
) -> tuple[list[Segment], list[Take]]:
    """Align missing words to the other speech in their gap, so that they get a diagnosis."""
    starts = [segment.start for segment in path]
    new_path: list[Segment] = []
    new_takes: list[Take] = []
    for before, after in pairwise([None, *takes, None]):
        first, start = (before.word + 1, before.end) if before else (0, 0)
        stop, end = (after.word, after.start) if after else (len(script.tokens), scorer.frames)
        gap = path[bisect_left(starts, start) : bisect_left(starts, end)]
        spare = sum(s.end - s.start for s in gap if s.phone != model.silence)
        if words := _as_many_as_fit(script.readings[first:stop], spare):
            graph = _with_insertions(model, words, first).compile(
                len(words), model.phone_index[GARBAGE], _WRONG_PHONE
            )
            gap = graph.best_path(scorer, _SEARCH, start, end)
            new_takes += graph.takes(gap)
            repeated[:] = [take for take in repeated if not start <= take.start < end]
        new_path += gap
        if after:
            new_path += path[bisect_left(starts, end) : bisect_left(starts, after.end)]
            new_takes.append(after)
    return new_path, new_takes


def _as_many_as_fit(words: list[tuple[Reading, ...]], frames: int) -> list[tuple[Reading, ...]]:
    for count, readings in enumerate(words):
        frames -= _FRAMES_PER_PHONE * sum(len(part.pronunciations[0]) for part in readings[0])
        if frames < 0:
            return words[:count]
    return words
