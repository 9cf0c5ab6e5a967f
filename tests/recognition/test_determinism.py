"""Determinising a grammar keeps its sentences and their best weights."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute.models.grammars import Arc, read_grammar
from elocute.models.grammars.model import trim
from elocute.recognition.determinism import determinise

state = st.integers(0, 3)
arcs = st.builds(
    Arc, state, state, st.sampled_from(["a", "b", None]), st.sampled_from([0, -0.5, -2]), st.just(1)
)


def best_weight(grammar, sentence):
    weights = np.where(np.arange(grammar.states) == grammar.start, 0, -np.inf)
    for word in [*sentence, "the end"]:
        for arc in grammar.arcs * grammar.states:
            if arc.word is None:
                jumped = weights[arc.source] + arc.log_probability
                weights[arc.target] = max(weights[arc.target], jumped)
        before, weights = weights, np.full(grammar.states, -np.inf)
        for arc in [arc for arc in grammar.arcs if arc.word == word]:
            weights[arc.target] = max(weights[arc.target], before[arc.source] + arc.log_probability)
    return before[grammar.final]


@given(st.lists(arcs, max_size=8))
def test_every_short_sentence_keeps_its_weight(more):
    grammar = trim(0, 3, [Arc(0, 1, "a", 0, 1), Arc(1, 3, None, 0, 1), *more])
    automaton = determinise(grammar)
    steps = {(source, word): (target, weight) for source, target, word, weight in automaton.arcs}
    assert len(steps) == len(automaton.arcs)
    for sentence in (s for length in range(4) for s in product("ab", repeat=length)):
        at, total = 0, 0
        for word in sentence:
            at, weight = steps.get((at, word), (0, -np.inf))
            total += weight
        assert total + automaton.final_weights[at] == pytest.approx(best_weight(grammar, sentence))


def test_a_repeated_long_list_does_not_grow_by_its_square(tmp_path):
    path = tmp_path / "calls.jsgf"
    names = " | ".join(f"call n{i}" for i in range(2000))
    path.write_text(f"#JSGF V1.0; grammar calls; public <s> = ({names})+;")
    assert len(determinise(read_grammar(path)).arcs) < 2010
