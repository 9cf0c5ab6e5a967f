"""Distances between words, and the choice of competitors."""

import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute.errors import OptionError
from elocute.lexicon import SpokenWord
from elocute.lexicon.competitors import Selection, WordIndex, phone_distances, word_index
from elocute.lexicon.competitors_search import PhoneTree, distance
from elocute.models.dictionary import Dictionary
from elocute.recognition.listener import Listener
from elocute.text import tokenize

STRINGS = st.text("\0\1\2\3", min_size=1, max_size=5)
USUAL = Selection(0.8, 1.1, 8)


@pytest.fixture(scope="module")
def listener():
    return Listener()


@pytest.fixture(scope="module")
def index(listener):
    return word_index(listener.model, listener.lexicon.dictionary)


def readings(listener, text):
    return listener.lexicon.readings(tokenize(text)[0])


def slow_warp(costs, string):
    @cache
    def cheapest(i, j):
        if i < 0 or j < 0:
            return 0 if i == j else math.inf
        before = min(cheapest(i - 1, j), cheapest(i, j - 1), cheapest(i - 1, j - 1))
        return costs[ord(string[i]), j] + before

    return cheapest(len(string) - 1, costs.shape[1] - 1)


@given(st.sets(STRINGS, min_size=1), st.integers(1, 5), st.integers(0, 20), st.integers(0, 99))
def test_the_tree_finds_what_a_full_scan_finds(strings, length, limit, seed):
    costs = np.random.default_rng(seed).integers(6, size=(4, length)).astype(np.float32)
    tree = PhoneTree(sorted(strings))
    nodes, distances = tree.within(costs, limit)
    expected = {string: slow_warp(costs, string) for string in strings}
    assert {string: distance(costs, string) for string in strings} == expected
    assert dict(zip(map(tree.string, nodes), distances, strict=True)) == {
        string: far for string, far in expected.items() if far <= limit
    }


def test_phone_distance_is_symmetric_kl_in_units_of_the_median(listener):
    model = listener.model
    table = phone_distances(model)

    def divergence(p, q):
        means, variances = model.state_means, model.state_variances
        ratio = variances[p] / variances[q]
        return np.sum(ratio - np.log(ratio) - 1 + (means[p] - means[q]) ** 2 / variances[q]) / 2

    speech = [model.phone_index[phone] for phone in model.speech_phones]
    both_ways = np.array([[divergence(p, q) + divergence(q, p) for p in speech] for q in speech])
    expected = both_ways / np.median(both_ways[both_ways > 0])
    np.testing.assert_allclose(table[np.ix_(speech, speech)], expected, rtol=1e-5)


def test_competitors_are_dictionary_words_spread_over_the_range(listener, index):
    word = readings(listener, "table")
    competitors = index.competitors(word, USUAL)
    distances = [index.distance(word, phones) for phones in competitors]
    assert len(set(competitors)) == 8
    assert distances == sorted(distances)
    assert 0.8 <= distances[0] < 0.81
    assert 1.05 < distances[-1] <= 1.1
    entries = listener.lexicon.dictionary.items()
    assert set(competitors) <= {phones for _, ways in entries for phones in ways}


def test_no_pronunciation_of_the_word_competes_with_it(listener):
    lines = ["read R EH D", "read R IY D", "red R EH D", "reed R IY D", "rid R IH D"]
    small = WordIndex(listener.model, Dictionary(lines))
    competitors = small.competitors(readings(listener, "read"), Selection(0.01, 0.5, 50))
    assert ("R", "IH", "D") in competitors
    assert not {("R", "EH", "D"), ("R", "IY", "D")} & set(competitors)


@pytest.mark.parametrize(
    "text", ["a", "the", "1990", "$1,234.56", "internationalization", "splorkiffanturous", "St."]
)
def test_every_kind_of_word_gets_a_full_class(listener, index, text):
    word = readings(listener, text)
    competitors = index.competitors(word, USUAL)
    assert len(competitors) == 8
    assert min(index.distance(word, phones) for phones in competitors) > 0


def test_a_dictionary_of_one_word_still_gives_competitors(listener):
    small = WordIndex(listener.model, Dictionary(["yes Y EH S"]))
    assert len(small.competitors(readings(listener, "yes"), USUAL)) == 8


def test_stress_digits_are_ignored_and_foreign_phones_left_out(listener):
    small = WordIndex(listener.model, Dictionary(["cut K AH1 T", "loch L AA X"]))
    cat = ((SpokenWord("cat", (("K", "AE", "T"),)),),)
    competitors = small.competitors(cat, Selection(0.01, 100, 50))
    assert [phones for phones in competitors if len(phones) > 1] == [("K", "AH", "T")]


def test_a_new_listener_shares_the_index(index):
    other = Listener()
    assert word_index(other.model, other.lexicon.dictionary) is index


@pytest.mark.parametrize("values", [(0, 1, 5), (2, 1, 5), (1, math.nan, 5), (1, 2, 0), (1, 2, 2.5)])
def test_an_impossible_selection_is_refused(values):
    with pytest.raises(OptionError):
        Selection(*values)
