"""The N-best method's arithmetic: measures, fusion, sentence rules and pieces."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute.scoring.nbest.classes import LONGEST_PIECE, cuts
from elocute.scoring.nbest.curves import bins
from elocute.scoring.nbest.measures import ACOUSTIC_SCALE, measure
from elocute.scoring.nbest.rules import SENTENCE_RULES, fuse
from elocute.text import Token


def test_measures_follow_their_formulas_by_position():
    hypotheses = [([0, 1, 2], -90_000.0), ([0, 0, 2], -90_010.0), ([0, 0, 1], -90_050.0)]
    second, third = math.exp(-10 * ACOUSTIC_SCALE), math.exp(-50 * ACOUSTIC_SCALE)
    middle = [2, 0, (second + third) / (1 + second + third), 180_060 / 270_060]
    measures = measure(hypotheses)
    np.testing.assert_allclose(measures, [[1, 1, 1, 1], middle, [11, 0, 0, 0]])
    assert bins(measures).tolist() == [[0, 1, 10, 10], [1, 0, 5, 7], [10, 0, 0, 0]]


def test_log_scores_of_either_sign_give_a_share():
    assert measure([([0], 3.0), ([1], -1.0)])[0, 3] == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("fusion", "support"),
    [
        ("mean", [2.1, 1.9]),
        ("majority", [1, 3]),
        ("product", [0.9 * 0.4**3, 0.1 * 0.6**3]),
        ("min", [0.4, 0.1]),
        ("max", [0.9, 0.6]),
    ],
)
def test_fusions_follow_their_formulas(fusion, support):
    posteriors = np.array([[[0.9, 0, 0, 0, 0.1], *[[0.4, 0, 0, 0, 0.6]] * 3]])
    fused = fuse(posteriors, fusion)[0]
    np.testing.assert_allclose(fused[[0, 4]], np.divide(support, sum(support)), atol=1e-5)


def test_a_tied_vote_goes_to_the_surer_side():
    posteriors = np.array([[*[[0.6, 0, 0, 0, 0.4]] * 2, *[[0.1, 0, 0, 0, 0.9]] * 2]])
    assert fuse(posteriors, "majority").argmax() == 4


@pytest.mark.parametrize(
    ("rule", "expected"), [("mean", (64, 3.6)), ("min", (20, 2)), ("mode", (25, 2))]
)
def test_sentence_rules_give_a_score_and_a_level(rule, expected):
    assert SENTENCE_RULES[rule]([100, 20, 90, 30, 80], [5, 2, 5, 2, 4]) == pytest.approx(expected)


@given(st.lists(st.booleans(), min_size=1, max_size=60))
def test_pieces_cover_the_prompt_at_sentence_length(pauses):
    bounds = list(cuts([Token("a", (0, 1), pause) for pause in pauses]))
    assert (bounds[0], bounds[-1]) == (0, len(pauses))
    shortest = min(len(pauses), LONGEST_PIECE // 2)
    assert all(shortest <= last - first <= LONGEST_PIECE for first, last in pairwise(bounds))


def test_pieces_end_at_punctuation():
    assert list(cuts([Token("a", (0, 1), i == 5) for i in range(16)])) == [0, 6, 16]
