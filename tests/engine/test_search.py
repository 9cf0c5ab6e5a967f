"""The search agrees with scoring every path of a small word graph, one by one."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elocute import _engine

PHONES, SILENCE, NOISE = 5, 3, 4
HMMS, SENONES = 12, 20
INTERNAL, BEGIN, END, SINGLE = range(4)
NO_LABEL = -1
UNPRUNED = np.inf, 10**6


class Arc(NamedTuple):
    source: int
    target: int
    phones: list[int]
    weight: float = 0
    label: int = NO_LABEL

    @property
    def is_word(self):
        return bool(self.phones) and self.phones[0] < SILENCE


class Hmms(NamedTuple):
    hmm_of_context: np.ndarray
    senones: np.ndarray
    transitions: np.ndarray  # a matrix per HMM

    def compile(self):
        filler = [phone >= SILENCE for phone in range(PHONES)]
        matrices = np.arange(len(self.senones))
        return _engine.HmmSet(
            silence=SILENCE, filler=filler, matrix_of_hmm=matrices, **self._asdict()
        )


def random_hmms(rng, states, skips):
    step = np.arange(states + 1) - np.arange(states)[:, None]
    shape = HMMS, states, states + 1
    allowed = (step == 0) | (step == 1) | ((step == 2) & skips & (rng.random(shape) < 0.5))
    return Hmms(
        rng.integers(HMMS, size=(4, PHONES, PHONES, PHONES)),
        rng.integers(SENONES, size=(HMMS, states)),
        np.where(allowed, rng.uniform(-3, 0, shape), -np.inf),
    )


class Problem(NamedTuple):
    hmms: Hmms
    arcs: list[Arc]
    final: int
    table: np.ndarray  # [senones, frames]
    start: int
    end: int
    most_phones: int

    def search(self, *options):
        graph = _engine.Graph(self.hmms.compile(), self.arcs, self.final)
        scorer = _engine.TableScorer(_engine.Frames(self.table))
        return _engine.search(graph, scorer, self.start, self.end, _engine.SearchOptions(*options))

    def paths(self, state=0, phones=0, path=()):
        """Every sequence of arc numbers that is short enough for the frames."""
        if state == self.final:
            yield path
        for number, arc in enumerate(self.arcs):
            if arc.source == state and phones + len(arc.phones) <= self.most_phones:
                yield from self.paths(arc.target, phones + len(arc.phones), (*path, number))

    def hmms_on(self, path):
        arcs = [self.arcs[number] for number in path]
        spoken = [[SILENCE], *(a.phones if a.is_word else [SILENCE] for a in arcs), [SILENCE]]
        for i, arc in enumerate(arcs):
            around = [spoken[i][-1], *arc.phones, spoken[i + 2][0]]
            places = [BEGIN, *[INTERNAL] * (len(arc.phones) - 2), END]
            for k, phone in enumerate(arc.phones):
                place = places[k] if arc.is_word and len(arc.phones) > 1 else SINGLE
                left, right = (around[k], around[k + 2]) if arc.is_word else (SILENCE, SILENCE)
                yield self.hmms.hmm_of_context[place, phone, left, right]

    def viterbi(self, hmms, start, end):
        """The best score of HMMs in a row, from one dense transition matrix."""
        states = self.hmms.senones.shape[1]
        size = len(hmms) * states
        moves = np.full((size + 1, size + 1), -np.inf)
        for at, hmm in zip(range(0, size, states), hmms, strict=True):
            moves[at : at + states, at : at + states + 1] = self.hmms.transitions[hmm]
        rows = [*self.hmms.senones[hmms].ravel(), 0]
        scores = np.where(np.arange(size + 1) == 0, 0, -np.inf)
        for frame in range(start, end):
            scores = ((scores + self.table[rows, frame])[:, None] + moves).max(axis=0)
        return scores[-1]

    def weight(self, path):
        return sum(self.arcs[number].weight for number in path)

    def labels(self, path):
        return tuple(self.arcs[n].label for n in path if self.arcs[n].label != NO_LABEL)

    def best_per_sequence(self):
        best = {}
        for path in self.paths():
            score = self.weight(path) + self.viterbi(list(self.hmms_on(path)), self.start, self.end)
            if score > best.get(self.labels(path), -np.inf):
                best[self.labels(path)] = score
        return best

    def rescore(self, segments, labels):
        """The best score of a path with just these phones, times and labels."""
        scores = [-np.inf]
        for path in self.paths():
            phones = [(n, *place) for n in path for place in enumerate(self.arcs[n].phones)]
            if phones == [segment[:3] for segment in segments] and self.labels(path) == labels:
                pairs = zip(self.hmms_on(path), segments, strict=True)
                scores.append(self.weight(path) + sum(self.viterbi([h], *s[3:5]) for h, s in pairs))
        return max(scores)


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    states, skips, final = draw(st.integers(1, 4)), draw(st.booleans()), draw(st.integers(0, 2))
    state = st.integers(0, final + 1)
    word = st.lists(st.integers(0, SILENCE - 1), min_size=1, max_size=3)
    pause = st.lists(st.sampled_from([SILENCE, NOISE]), max_size=2)  # a jump, if empty
    extra = draw(st.lists(st.tuples(state, state, word | pause), min_size=2, max_size=7))
    chain = [(i, i + 1, draw(word)[:2]) for i in range(final)] or [(0, 0, draw(word))]
    arcs = [
        Arc(source, target, phones, rng.uniform(-4, 1), int(rng.integers(NO_LABEL, 4)))
        for source, target, phones in chain + extra
        if phones or source < target
    ]
    shortest = (states + 1) // 2 if skips else states  # frames in a phone
    frames = 6 * shortest - draw(st.integers(1, 6 * shortest))
    start = draw(st.integers(0, 17))
    table = rng.normal(-5, 3, (SENONES, start + frames + 1))
    hmms = random_hmms(rng, states, skips)
    return Problem(hmms, arcs, final, table, start, start + frames, frames // shortest)


@settings(max_examples=200)
@given(problems(), st.sampled_from([1, 2, 3, 8]))
def test_the_n_best_and_the_best_path_match_exhaustive_search(problem, nbest):
    best = problem.best_per_sequence()
    segments, hypotheses = problem.search(*UNPRUNED, nbest)
    scores = [score for _, score in hypotheses]
    assert scores == pytest.approx(sorted(best.values(), reverse=True)[:nbest], abs=1e-3)
    assert scores == pytest.approx([best[tuple(labels)] for labels, _ in hypotheses], abs=1e-3)
    assert len({tuple(labels) for labels, _ in hypotheses}) == len(hypotheses)
    if best:
        times = [problem.start, *(segment[4] for segment in segments)]
        assert [segment[3:5] for segment in segments] == list(pairwise(times))
        assert times[-1] == problem.end
        rescored = problem.rescore(segments, tuple(hypotheses[0][0]))
        assert rescored == pytest.approx(scores[0], abs=1e-3)


@settings(max_examples=200)
@given(problems(), st.sampled_from([(0, 1), (0, 100), (2, 3), (np.inf, 1)]), st.integers(1, 3))
def test_no_pruning_loses_the_last_path(problem, pruning, nbest):
    segments, hypotheses = problem.search(*pruning, nbest)
    unpruned = problem.search(*UNPRUNED)[1]
    assert bool(hypotheses) == bool(unpruned)
    if hypotheses:
        labels, score = hypotheses[0]
        assert score <= problem.rescore(segments, tuple(labels)) + 1e-3 <= unpruned[0][1] + 2e-3


def test_a_penalty_on_the_first_word_cannot_put_it_outside_the_beam(rng):
    table = rng.normal(size=(SENONES, 20))
    problem = Problem(random_hmms(rng, 3, False), [Arc(0, 1, [0], -50, 7)], 1, table, 0, 20, 6)
    assert problem.search(10, 100)[1] == [([7], pytest.approx(problem.best_per_sequence()[7,]))]


@pytest.mark.parametrize("wrong", [0, 1, 2])
def test_a_stand_in_takes_exactly_the_frames_of_a_wrong_phone(wrong):
    hmm_of_context = np.broadcast_to(np.arange(PHONES)[:, None, None], (4, *[PHONES] * 3))
    hmms = Hmms(hmm_of_context, np.arange(PHONES)[:, None], np.zeros((PHONES, 1, 2))).compile()
    table = np.where(np.arange(PHONES)[:, None] == np.repeat([0, 1, 2], 6), 0.0, -8.0)
    table[wrong], table[NOISE] = -9, -2
    scorer = _engine.TableScorer(_engine.Frames(table))
    graph = _engine.Graph(hmms, [Arc(0, 1, [0, 1, 2])], 1, NOISE, -5)
    segments, [(_, score)] = _engine.search(graph, scorer, 0, 18, _engine.SearchOptions(*UNPRUNED))
    assert [segment[2:5] for segment in segments] == [(0, 0, 6), (1, 6, 12), (2, 12, 18)]
    assert score == -5 - 2 * 6


@pytest.mark.parametrize("word", [[1], [1, 2]])
def test_a_landing_enters_a_states_words_but_not_its_pause(word):
    hmm_of_context = np.broadcast_to(np.arange(PHONES)[:, None, None], (4, *[PHONES] * 3))
    hmms = Hmms(hmm_of_context, np.arange(PHONES)[:, None], np.zeros((PHONES, 1, 2))).compile()
    said = np.repeat([SILENCE, *word], 4)
    scorer = _engine.TableScorer(_engine.Frames(-8.0 * (np.arange(PHONES)[:, None] != said)))
    arcs = [Arc(0, 1, [0], -99), Arc(1, 1, [SILENCE]), Arc(1, 2, word, -1)]
    graph = _engine.Graph(hmms, arcs, 2, landings=[(0, 1)])
    options = _engine.SearchOptions(*UNPRUNED)
    segments, [(_, score)] = _engine.search(graph, scorer, 0, len(said), options)
    assert [segment[2] for segment in segments] == word
    assert score == -1 - 8 * 4
    with pytest.raises(ValueError, match="landing"):
        _engine.Graph(hmms, arcs, 2, landings=[(0, 3)])


@pytest.mark.parametrize("nbest", [1, 3])
def test_a_planted_path_survives_the_collection_of_old_traces(rng, nbest):
    # Three traces a frame for 100,000 frames, where the first collection comes at 2,048.
    words, lengths = np.cumsum(rng.integers(1, 3, 25_000)) % 3, rng.integers(1, 8, 25_000)
    truth = np.repeat(words, lengths)
    hmm_of_context = np.broadcast_to(np.arange(PHONES)[:, None, None], (4, *[PHONES] * 3))
    hmms = Hmms(hmm_of_context, np.arange(PHONES)[:, None], np.full((PHONES, 1, 2), -0.5))
    table = np.where(np.arange(PHONES)[:, None] == truth, -100, -110)
    arcs = [Arc(0, 0, [word], -1, word) for word in range(3)]
    segments, hypotheses = Problem(hmms, arcs, 0, table, 0, len(truth), 0).search(*UNPRUNED, nbest)
    found = np.array(segments)
    assert found[:, 0].tolist() == words.tolist()
    assert found[:, 4].tolist() == np.cumsum(lengths).tolist()
    assert found[:, 5].tolist() == (-100.5 * lengths - 1).tolist()
    assert hypotheses[0] == (words.tolist(), -100.5 * len(truth) - len(words))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"arcs": [Arc(0, 1, []), Arc(1, 0, [])]}, "cycle"),
        ({"arcs": [Arc(0, 1, [PHONES])]}, "missing phone"),
        ({"arcs": [Arc(-1, 1, [0])]}, "negative state"),
        ({"arcs": [Arc(0, 1, [0], np.nan)]}, "finite weight"),
        ({"final": -1}, "negative"),
        ({"end": 10}, "frames are out of range"),
        ({"start": -1}, "frames are out of range"),
        ({"table": np.zeros((2, 9))}, "other senones"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused(rng, change, complaint):
    hmms, table = random_hmms(rng, 3, False), np.zeros((SENONES, 9))
    with pytest.raises(ValueError, match=complaint):
        Problem(hmms, [Arc(0, 1, [0])], 1, table, 0, 9, 3)._replace(**change).search(*UNPRUNED)
