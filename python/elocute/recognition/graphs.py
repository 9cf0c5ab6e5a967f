"""Build word graphs for the engine, and read its paths back as words."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple, TypeAlias

from elocute import _engine
from elocute.lexicon import Reading
from elocute.models.acoustic import AcousticModel

NO_LABEL = -1
SILENCE_PENALTY = 8.0  # natural log, for each pause


class Segment(NamedTuple):
    """One phone of a path, over frames [start, end)."""

    arc: int
    position: int
    phone: int
    start: int
    end: int
    score: float


class Take(NamedTuple):
    """One saying of one of the prompt's words. Pauses inside it are not among its segments."""

    word: int
    reading: Reading
    segments: list[Segment]

    @property
    def start(self) -> int:
        return self.segments[0].start

    @property
    def end(self) -> int:
        return self.segments[-1].end


# What an arc says: a word's number, a reading of it, and whether the arc begins that reading.
_Part: TypeAlias = tuple[int, Reading, bool]


class WordGraph:
    """States joined by words, pauses and jumps, from state 0. Penalties are natural logs."""

    def __init__(self, model: AcousticModel, states: int) -> None:
        self.model = model
        self._number_of = model.phone_index.__getitem__
        self._states = states
        self._arcs: list[tuple[int, int, Sequence[int], float, int]] = []
        self._landings: list[tuple[int, int]] = []
        self._parts: dict[int, _Part] = {}

    def new_states(self, count: int = 1) -> int:
        """Add states, and return the first of them."""
        self._states += count
        return self._states - count

    def add(
        self,
        source: int,
        target: int,
        phones: Sequence[str] = (),
        penalty: float = 0,
        label: int = NO_LABEL,
    ) -> int:
        """Add an arc, and return its number. One without phones takes no time."""
        numbers = tuple(map(self._number_of, phones)) if phones else ()
        self._arcs.append((source, target, numbers, -penalty, label))
        return len(self._arcs) - 1

    def add_landing(self, source: int, target: int) -> None:
        """Jump straight into the target's words, past its pauses and jumps."""
        self._landings.append((source, target))

    def add_pause(self, state: int, penalty: float = SILENCE_PENALTY) -> None:
        """Allow silence at a state."""
        self._arcs.append((state, state, (self.model.silence,), -penalty, NO_LABEL))

    def add_word(
        self,
        source: int,
        target: int,
        word: int,
        readings: Iterable[Reading],
        label: int = NO_LABEL,
    ) -> None:
        """Add every way to say the prompt's word with this number. The label marks its end."""
        for reading in readings:
            state = source
            for i, part in enumerate(reading):
                last = i + 1 == len(reading)
                after = target if last else self.new_states()
                for phones in part.pronunciations:
                    arc = self.add(state, after, phones, label=label if last else NO_LABEL)
                    self._parts[arc] = word, reading, i == 0
                if not last:
                    self.add_pause(after)
                state = after

    def add_sentence(self, readings: Sequence[Iterable[Reading]], first_word: int = 0) -> None:
        """Add words in order from state 0 on, with optional pauses around each."""
        for i, ways in enumerate(readings):
            self.add_pause(i, SILENCE_PENALTY if i else 0)
            self.add_word(i, i + 1, first_word + i, ways)
        self.add_pause(len(readings), 0)

    def compile(self, final_state: int, stand_in: int = -1, penalty: float = 0) -> "SearchGraph":
        """The filler phone `stand_in`, if given, may take any phone's place at the penalty."""
        graph = _engine.Graph(
            self.model.hmms, self._arcs, final_state, stand_in, -penalty, self._landings
        )
        return SearchGraph(graph, self._parts)


class SearchGraph(NamedTuple):
    """A compiled graph, which threads can share."""

    graph: _engine.Graph
    parts: dict[int, _Part]

    def best_path(
        self,
        scorer: _engine.StateScorer,
        options: _engine.SearchOptions,
        start: int = 0,
        end: int | None = None,
    ) -> list[Segment]:
        """Every phone and pause, in order. Empty if the frames are too few for the graph."""
        end = scorer.frames if end is None else end
        rows, _ = _engine.search(self.graph, scorer, start, end, options)
        return list(map(tuple.__new__, repeat(Segment), rows))  # `_make`, without its Python frame

    def takes(self, path: Iterable[Segment]) -> list[Take]:
        """The words on a path, in the order in which they were said."""
        takes: list[Take] = []
        for segment in path:
            if part := self.parts.get(segment.arc):
                word, reading, first = part
                if first and segment.position == 0:
                    takes.append(Take(word, reading, []))
                takes[-1].segments.append(segment)
        return takes


def sentence_graph(
    model: AcousticModel, readings: Sequence[Iterable[Reading]], first_word: int = 0
) -> SearchGraph:
    """The graph of forced alignment: each word once, in order."""
    graph = WordGraph(model, len(readings) + 1)
    graph.add_sentence(readings, first_word)
    return graph.compile(len(readings))
