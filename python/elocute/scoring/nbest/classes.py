"""Decode a prompt in which each word is a class: the word, its competitors and its variants."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from elocute import _engine
from elocute.lexicon import Reading
from elocute.lexicon.competitors import Selection, word_index
from elocute.models.dictionary import Pronunciation
from elocute.recognition.graphs import SILENCE_PENALTY, SearchGraph, Take, WordGraph, sentence_graph
from elocute.recognition.listener import Heard, Listener
from elocute.recognition.prompt import Prompt
from elocute.results import Variant
from elocute.scoring.nbest.accent import VARIANTS, Accent
from elocute.scoring.nbest.follower import Follower
from elocute.scoring.nbest.measures import HYPOTHESES, TARGET, Measures, measure
from elocute.text import Token

LONGEST_PIECE = 10  # words; ten hypotheses cannot tell about many more
_COMPETITOR_PENALTY = 25.0  # natural log: the prior that a reader says what is written
_SEARCH = _engine.SearchOptions(beam=100, max_active=50, nbest=HYPOTHESES)
_MARGIN = 10  # frames decoded on either side of a piece's aligned words
_VARIANT_LABELS = {variant: label for label, variant in enumerate(VARIANTS, TARGET + 1)}
_VARIANT_OF_LABEL = {label: variant for variant, label in _VARIANT_LABELS.items()}
_FIRST_COMPETITOR = TARGET + 1 + len(VARIANTS)


class Plan(NamedTuple):
    """A prompt's graphs: to follow its reader, to align it, and per piece of sentence length."""

    tokens: tuple[Token, ...]
    readings: list[tuple[Reading, ...]]
    miscues: SearchGraph
    sentence: SearchGraph
    pieces: dict[tuple[int, int], _engine.Graph]  # the class graph of words [first, last)


class Decoded(NamedTuple):
    """Per take: its measures, and the variant that has its place in the best hypothesis, if any."""

    measures: Measures
    variants: list[Variant | None]


class ClassDecoder:
    """Immutable, so threads can share it."""

    def __init__(self, listener: Listener, selection: Selection, accent: Accent) -> None:
        self._listener = listener
        self._selection = selection
        self.accent = accent
        self.follower = Follower(listener.model, accent.plain_rows)
        self._index = word_index(listener.model, listener.lexicon.dictionary)

    def plan(self, prompt: Prompt) -> Plan:
        """Choose every word's competitors, and compile the graphs."""
        readings = prompt.readings(self._listener.lexicon)
        pieces = {
            (first, last): self._class_graph(readings[first:last])
            for first, last in pairwise(cuts(prompt.tokens))
        }
        sentence = sentence_graph(self._listener.model, readings)
        miscues = self.follower.graph([ways + self.accent.readings(ways) for ways in readings])
        return Plan(prompt.tokens, readings, miscues, sentence, pieces)

    def rivals(self, readings: tuple[Reading, ...]) -> dict[Pronunciation, int]:
        """The wrong members of a word's class, with their labels: competitors, then variants."""
        competitors = self._index.competitors(readings, self._selection)
        labels = {phones: label for label, phones in enumerate(competitors, _FIRST_COMPETITOR)}
        variants = self.accent.of(readings, self._index)
        return labels | {phones: _VARIANT_LABELS[name] for phones, name in variants.items()}

    def decode(self, plan: Plan, heard: Heard, *runs: Sequence[Take]) -> Decoded:
        """Decode each run of aligned words, in the plan's pieces or what it has of them."""
        scorer = self.accent.scorer(heard)
        takes = [take for run in runs for take in run]
        firsts = {first for first, _ in plan.pieces} | {run[0].word for run in runs}
        bounds = [i for i, take in enumerate(takes) if take.word in firsts]
        measures, winners = [], []
        for first, last in pairwise([*bounds, len(takes)]):
            words = takes[first].word, takes[last - 1].word + 1
            graph = plan.pieces.get(words) or self._class_graph(plan.readings[slice(*words)])
            earliest = takes[first - 1].end if first else 0
            latest = takes[last].start if last < len(takes) else scorer.frames
            start = max(takes[first].start - _MARGIN, earliest)
            end = min(takes[last - 1].end + _MARGIN, latest)
            hypotheses = _engine.search(graph, scorer, start, end, _SEARCH)[1]
            measures.append(measure(hypotheses))
            winners += [_VARIANT_OF_LABEL.get(label) for label in hypotheses[0][0]]
        return Decoded(np.concatenate(measures), winners)

    def _class_graph(self, readings: Sequence[tuple[Reading, ...]]) -> _engine.Graph:
        graph = WordGraph(self.accent.graph_model, len(readings) + 1)
        for i, ways in enumerate(readings):
            graph.add_pause(i, SILENCE_PENALTY if i else 0)
            graph.add_word(i, i + 1, i, ways, TARGET)
            for phones, label in self.rivals(ways).items():
                graph.add(i, i + 1, phones, _COMPETITOR_PENALTY, label)
        graph.add_pause(len(readings), 0)
        return graph.compile(len(readings)).graph


def cuts(tokens: Sequence[Token]) -> Iterator[int]:
    """The bounds of a prompt's pieces: after punctuation if there is any near, else even."""
    first = 0
    while (left := len(tokens) - first) > LONGEST_PIECE:
        yield first
        sizes = range(LONGEST_PIECE // 2, min(LONGEST_PIECE, left - LONGEST_PIECE // 2) + 1)
        even = math.ceil(left / math.ceil(left / LONGEST_PIECE))
        first += max((size for size in sizes if tokens[first + size - 1].pause), default=even)
    yield first
    yield len(tokens)
