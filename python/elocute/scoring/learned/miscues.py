"""Follow a reader who may skip words, go back, add speech or stop."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from elocute import _engine
from elocute.lexicon import Reading
from elocute.models.acoustic import AcousticModel
from elocute.recognition.graphs import SearchGraph, Segment, Take, WordGraph
from elocute.scoring.following import add_jump, add_skips, in_order, joined
from elocute.text import Token

# The model's two noise phones are put to other use. The first costs more per frame, so that it
# covers one wrong phone but not a phrase.
WRONG_PHONE, OTHER_SPEECH = "+SPN+", "+NSN+"

# Penalties, on the joint scorer's scale of natural logs.
_SKIP = 22.0
_GO_BACK = 75.0
_EACH_FURTHER_WORD = 10.0
_INSERT = 45.0
_SUBSTITUTE = 12.0
_JUMP = 36.0  # with the 92 that its phones' transitions cost, this is just inside the beam
_LOST_PHONES, _LANDINGS = 13, 300
_LANE_REACH = 12  # words that a lane can pass within the beam
_SEARCH = _engine.SearchOptions(beam=160, max_active=400)
_FRAMES_PER_PHONE = 4  # the least unexplained speech that can stand for a word
# A clear reader's phones cost about this much per frame. For each further unit, a word that
# seems missing is taken to be merely unclear, unless keeping it costs more than `_DOUBT`.
_CLEAR_COST, _DOUBT = 1.5, 45.0
_WORST_COST = 7.0  # per frame; beyond it lie the penalties of jumps, which say nothing of clarity
_LONGEST_SENTENCE = 25  # words that are worth searching again as a whole
_START = attrgetter("start")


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
    Beyond the lanes' reach, a jump leads anywhere, after 0.4 s of other speech. Stopping costs the
    same wherever it is, or else words further on could be picked up for nothing on the way out.
    """
    count = len(readings)
    graph = _with_insertions(model, readings, 0)
    add_skips(graph, count, _SKIP, _EACH_FURTHER_WORD)
    back, end = graph.new_states(count), graph.new_states()
    for word in range(count):
        graph.add(word, end, penalty=_SKIP)
        graph.add(word + 1, back + word, ["SIL"], _GO_BACK)
        graph.add_landing(back + word, word)
        if word:
            graph.add(back + word, back + word - 1, penalty=_EACH_FURTHER_WORD)
    graph.add(count, end)
    graph.add_pause(end, 0)
    if count > _LANE_REACH:
        add_jump(graph, count, [OTHER_SPEECH] * _LOST_PHONES, _JUMP, _LANDINGS)
    return graph.compile(end, model.phone_index[WRONG_PHONE], _SUBSTITUTE)


def follow(model: AcousticModel, script: Script, scorer: _engine.StateScorer) -> Trail:
    """Search the recording. Speech that stands where words are missing is taken for those words."""
    path = script.graph.best_path(scorer, _SEARCH)
    trail = Trail(path, *in_order(script.graph.takes(path)), [])
    if len(trail.takes) < len(script.tokens):
        _fill_gaps(model, script, scorer, trail)
    other = model.phone_index[OTHER_SPEECH]
    trail.inserted.extend(joined([segment for segment in path if segment.phone == other]))
    return trail


def _with_insertions(
    model: AcousticModel, readings: Sequence[tuple[Reading, ...]], first_word: int
) -> WordGraph:
    graph = WordGraph(model, len(readings) + 1)
    graph.add_sentence(readings, first_word)
    for state in range(len(readings) + 1):
        graph.add(state, state, [OTHER_SPEECH], _INSERT)
    return graph


def _fill_gaps(
    model: AcousticModel, script: Script, scorer: _engine.StateScorer, trail: Trail
) -> None:
    """Look again wherever words are missing, from the end back, so that indices stay valid."""
    path, takes, repeated = trail.path, trail.takes, trail.repeated
    speech = [segment for segment in path if segment.phone != model.silence]
    total = sum(min(-s.score, _WORST_COST * (s.end - s.start)) for s in speech)
    cost = total / max(1, frames_in(speech))
    doubt = _DOUBT * (cost - _CLEAR_COST)

    def frames_of(start: int, end: int) -> slice:
        return slice(*(bisect_left(path, frame, key=_START) for frame in (start, end)))

    def realign(first: int, stop: int, start: int, end: int, allowance: float) -> list[Take]:
        """Force these words into these frames, if that costs no more than the allowance."""
        graph = _with_insertions(model, script.readings[first:stop], first)
        forced = graph.compile(stop - first, model.phone_index[WRONG_PHONE], _SUBSTITUTE)
        new = forced.best_path(scorer, _SEARCH, start, end)
        if not new or _score(new) + allowance < _score(path[frames_of(start, end)]):
            return []
        path[frames_of(start, end)] = new
        repeated[:] = [take for take in repeated if not start <= take.start < end]
        return forced.takes(new)

    # A very unclear reading can pass for other speech, and put its words in the wrong places.
    words = len(script.tokens)
    unexplained = frames_in(speech) - sum(frames_in(take.segments) for take in takes)
    if doubt > 0 and words <= _LONGEST_SENTENCE and unexplained > 10 * (words - len(takes)):
        takes[:] = realign(0, words, 0, scorer.frames, 2 * doubt * (words - len(takes))) or takes

    for i in range(len(takes), -1, -1):
        before, after = takes[i - 1] if i else None, takes[i] if i < len(takes) else None
        first, start = (before.word + 1, before.end) if before else (0, 0)
        stop, end = (after.word, after.start) if after else (len(script.tokens), scorer.frames)
        if not 0 < stop - first <= _LONGEST_SENTENCE:
            continue
        spare = frames_in(s for s in path[frames_of(start, end)] if s.phone != model.silence)
        if count := _how_many_fit(script.readings[first:stop], spare):
            # A clear reader who misses a whole phrase has said something else, not said it badly.
            allowance = math.inf if stop - first <= 2 else spare * 2.5 * (cost - 1.3)
            takes[i:i] = realign(first, first + count, start, end, allowance)
        elif stop - first <= 2 and doubt > 0:
            first, start = (before.word, before.start) if before else (first, start)
            stop, end = (after.word + 1, after.end) if after else (stop, end)
            if found := realign(first, stop, start, end, doubt):
                takes[max(i - 1, 0) : i + 1] = found


def frames_in(spans: Iterable[Segment | Take]) -> int:
    """How many frames they span in all."""
    return sum([span.end - span.start for span in spans])


def _score(segments: list[Segment]) -> float:
    return sum(segment.score for segment in segments)


def _how_many_fit(words: list[tuple[Reading, ...]], frames: int) -> int:
    for count, readings in enumerate(words):
        frames -= _FRAMES_PER_PHONE * sum(len(part.pronunciations[0]) for part in readings[0])
        if frames < 0:
            return count
    return len(words)
