"""Decode a prompt in which each word is a class: the word, its competitors and its variant."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from elocute import _engine
from elocute.lexicon import Reading
from elocute.lexicon.competitors import Selection, word_index
from elocute.lexicon.variants import FirstLanguage
from elocute.models.dictionary import Pronunciation
from elocute.recognition.graphs import SILENCE_PENALTY, SearchGraph, Take, WordGraph, sentence_graph
from elocute.recognition.listener import Heard, Listener
from elocute.recognition.prompt import Prompt
from elocute.scoring.nbest.measures import HYPOTHESES, TARGET, Measures, measure
from elocute.text import Token

D_MIN_VARIANT = 0.4
LONGEST_PIECE = 10  # words; ten hypotheses cannot tell about many more
_COMPETITOR_PENALTY = 25.0  # natural log: the prior that a reader says what is written
_SEARCH = _engine.SearchOptions(beam=100, max_active=50, nbest=HYPOTHESES)
_MARGIN = 10  # frames decoded on either side of a piece's aligned words
_LEAST_SPEECH = 5  # frames


class Piece(NamedTuple):
    """The class graph of words [first, last)."""

    first: int
    last: int
    graph: _engine.Graph


class Plan(NamedTuple):
    """A prompt's graphs: one to align it, and one per piece of sentence length."""

    tokens: tuple[Token, ...]
    readings: list[tuple[Reading, ...]]
    sentence: SearchGraph
    pieces: tuple[Piece, ...]


class ClassDecoder:
    """Immutable, so threads can share it."""

    def __init__(
        self, listener: Listener, selection: Selection, native_language: str | None = None
    ) -> None:
        model = listener.model
        self._listener = listener
        self._selection = selection
        self._language = (
            None if native_language is None else FirstLanguage(native_language, model.speech_phones)
        )
        self._index = word_index(model, listener.lexicon.dictionary)

    def plan(self, prompt: Prompt) -> Plan:
        """Choose every word's competitors, and compile the graphs."""
        readings = prompt.readings(self._listener.lexicon)
        pieces = tuple(
            Piece(first, last, self._class_graph(readings[first:last]))
            for first, last in pairwise(cuts(prompt.tokens))
        )
        return Plan(prompt.tokens, readings, sentence_graph(self._listener.model, readings), pieces)

    def rivals(self, readings: tuple[Reading, ...]) -> tuple[Pronunciation, ...]:
        """The wrong members of a word's class: competitors, then the first-language variant."""
        found = self._index.competitors(readings, self._selection)
        if self._language:
            variant = self._language.read(" ".join(part.text for part in readings[0]))
            is_new = variant and variant not in found
            if is_new and self._index.distance(readings, variant) >= D_MIN_VARIANT:
                return (*found, variant)
        return found

    def measures(self, plan: Plan, heard: Heard, takes: Sequence[Take]) -> Measures:
        """Every word's measures. `takes`, from forced alignment, say where each piece lies."""
        scorer = _engine.MixtureScorer(self._listener.model.mixtures, heard.observation.features)
        found = []
        for first, last, graph in plan.pieces:
            earliest = takes[first - 1].end if first else 0
            latest = takes[last].start if last < len(takes) else scorer.frames
            start = max(takes[first].start - _MARGIN, earliest)
            end = min(takes[last - 1].end + _MARGIN, latest)
            found.append(measure(_engine.search(graph, scorer, start, end, _SEARCH)[1]))
        return np.concatenate(found)

    def _class_graph(self, readings: Sequence[tuple[Reading, ...]]) -> _engine.Graph:
        graph = WordGraph(self._listener.model, len(readings) + 1)
        for i, ways in enumerate(readings):
            graph.add_pause(i, SILENCE_PENALTY if i else 0)
            graph.add_word(i, i + 1, i, ways, TARGET)
            for label, phones in enumerate(self.rivals(ways), TARGET + 1):
                graph.add(i, i + 1, phones, _COMPETITOR_PENALTY, label)
        graph.add_pause(len(readings), 0)
        return graph.compile(len(readings)).graph


def has_speech(heard: Heard) -> bool:
    """False for silence and for steady noise."""
    return bool(heard.observation.speech.sum() >= _LEAST_SPEECH)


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
