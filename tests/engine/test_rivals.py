"""Rival scores agree with trying every way to share the frames among the states."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from elocute import _engine

PHONES = 3


def best_split(table, rows, start, end):
    """The best score of these rows in order, each over at least one of frames [start, end)."""
    if not rows or start == end:
        return 0 if not rows and start == end else -np.inf
    splits = combinations(range(start + 1, end), len(rows) - 1)
    spans = (zip(rows, pairwise([start, *cuts, end]), strict=True) for cuts in splits)
    return max((sum(table[r, a:b].sum() for r, (a, b) in span) for span in spans), default=-np.inf)


def exhaustive(table, states, phones, bounds, slack):
    def rows(phone):
        return list(range(phone * states, (phone + 1) * states))

    for i in range(len(phones)):
        start = max(bounds[i] - slack, bounds[max(i - 1, 0)])
        end = min(bounds[i + 1] + slack, bounds[min(i + 2, len(phones))])
        start = bounds[i] if phones[i - 1] < 0 else start
        end = bounds[i + 1] if phones[(i + 1) % len(phones)] < 0 else end
        # The window cuts through the neighbours, so any of their nearest states may be in it.
        tails = [rows(phones[i - 1])[n:] for n in range(states)] if start < bounds[i] else [[]]
        after = end > bounds[i + 1]
        heads = [rows(phones[i + 1])[: n + 1] for n in range(states)] if after else [[]]
        yield [
            max(best_split(table, a + middle + b, start, end) for a, b in product(tails, heads))
            for middle in [*map(rows, range(PHONES)), []]
        ]


@given(
    states=st.integers(1, 3),
    path=st.lists(
        st.tuples(st.integers(-1, PHONES - 1), st.integers(1, 3)), min_size=1, max_size=4
    ),
    slack=st.sampled_from([0, 1, 2, 2**31 - 1]),
    seed=st.integers(0, 999),
)
def test_rivals_match_exhaustive_search(states, path, slack, seed):
    phones, lengths = zip(*path, strict=True)
    bounds = np.cumsum([2, *lengths]).tolist()
    table = np.random.default_rng(seed).normal(-3, 2, (PHONES * states, bounds[-1] + 1))
    found = _engine.rival_scores(_engine.Frames(table), states, phones, bounds, slack)
    assert_allclose(found, list(exhaustive(table, states, phones, bounds, slack)), atol=1e-4)


@pytest.mark.parametrize(
    ("phones", "bounds"),
    [([0], [0, 10]), ([0], [-1, 4]), ([0], [5, 4]), ([2], [0, 4]), ([-2], [0, 4]), ([0], [])],
)
def test_a_path_outside_the_table_is_refused(phones, bounds):
    with pytest.raises(ValueError, match="does not lie in the table"):
        _engine.rival_scores(_engine.Frames(np.zeros((6, 9))), 3, phones, bounds, 1)
