"""The shipped English guesser, and the search under it."""

import itertools
import string
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from elocute.errors import ModelError, TextError
from elocute.lexicon.g2p import Guesser, guess
from elocute.lexicon.g2p_search import Search
from elocute.models import store
from elocute.training.g2p_ngrams import estimate

SHIPPED = store.SHIPPED / "g2p-en-us.npz"
LETTERS = string.ascii_lowercase + "'"
VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
ARPABET = set(f"{VOWELS} {CONSONANTS}".split())


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("splicking", "S P L IH K IH NG"),
        ("snape's", "S N EY P S"),
        ("knabbed", "N AE B D"),
        ("phlox", "F L AA K S"),
        ("thrighted", "TH R AY T IH D"),
    ],
)
def test_words_follow_the_rules_of_english_spelling(word, phones):
    assert guess(word) == tuple(phones.split())


def test_every_word_of_up_to_three_letters_gets_arpabet_phones():
    for length in (1, 2, 3):
        for letters in itertools.product(LETTERS, repeat=length):
            assert set() < set(guess("".join(letters))) <= ARPABET


@given(st.text(LETTERS, min_size=1, max_size=80))
@example("'" * 50)
@example("h" * 50)
def test_any_string_of_letters_gets_arpabet_phones(word):
    assert set() < set(guess(word)) <= ARPABET


def test_a_very_long_word_keeps_all_its_consonants():
    assert guess("bat" * 20_000).count("B") == 20_000


def test_threads_get_what_one_caller_gets():
    words = ["".join(letters) for letters in itertools.permutations("stream")]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(guess, words)) == [guess(word) for word in words]


@pytest.mark.parametrize(("word", "cause"), [("", "no letter"), ("naïve", "unknown letter 'ï'")])
def test_a_word_that_cannot_be_said_is_refused_with_the_cause(word, cause):
    with pytest.raises(TextError, match=cause):
        guess(word)


@pytest.mark.parametrize(
    "damage",
    [
        lambda arrays: arrays.pop("cost"),
        lambda arrays: arrays.update(cost=arrays["cost"][:-1]),
        lambda arrays: arrays.update(cost=arrays["cost"].astype(float)),
        lambda arrays: arrays["children"][1:].sort(),
        lambda arrays: arrays["children"].put(5, 60_000),
        lambda arrays: arrays["graphone"].put(-1, 60_000),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage):
    settings, arrays = store.load(SHIPPED, "g2p")
    arrays = {name: array.copy() for name, array in arrays.items()}
    damage(arrays)
    store.save(tmp_path / "damaged.npz", "g2p", settings, arrays)
    with pytest.raises(ModelError, match="damaged G2P model"):
        Guesser.load(tmp_path / "damaged.npz")


def costs_by_formula(ngrams):
    """`cost(history, graphone)` by the back-off rule, on a plain table of the n-grams."""
    names = [()]
    for node, children in enumerate(ngrams.children.tolist()):
        below = ngrams.graphone[len(names) : len(names) + children].tolist()
        names += [(*names[node], graphone) for graphone in below]
    costs = dict(zip(names, ngrams.cost.tolist(), strict=True))
    backoffs = dict(zip(names, ngrams.backoff.tolist(), strict=True))

    def cost(history, graphone):
        if (*history, graphone) in costs:
            return costs[*history, graphone]
        return backoffs.get(history, 0) + cost(history[1:], graphone)

    return cost


def random_ngrams(seed, max_ngrams):
    random = np.random.default_rng(seed)
    words = [random.integers(1, 5, random.integers(1, 9)).tolist() for _ in range(200)]
    return estimate(words, max_ngrams)


@pytest.mark.parametrize("max_ngrams", [1, 100, 10_000])
@given(history=st.lists(st.integers(1, 4), max_size=8))
def test_probabilities_after_any_history_sum_to_one(max_ngrams, history):
    cost = costs_by_formula(random_ngrams(0, max_ngrams))
    total = sum(np.exp(-cost((0, *history), graphone) / 10) for graphone in range(5))
    assert total == pytest.approx(1, abs=0.15)  # each stored cost is rounded by up to 5%


@given(
    seed=st.integers(0, 99),
    max_ngrams=st.sampled_from([1, 100, 10_000]),
    spans=st.lists(st.sampled_from([(1, 3), (3, 5)]), min_size=1, max_size=4),
)
def test_search_finds_the_cheapest_audible_path_of_all(seed, max_ngrams, spans):
    ngrams = random_ngrams(seed, max_ngrams)
    audible = np.array([0, 0, 1, 0, 1], np.uint8)
    cost = costs_by_formula(ngrams)

    def total(path):
        return sum(cost((0, *path[:place]), graphone) for place, graphone in enumerate((*path, 0)))

    every = itertools.product(*(range(*span) for span in spans))
    totals = {path: total(path) for path in every if audible[list(path)].any()}
    assert totals[tuple(Search(ngrams, audible).best(spans))] == min(totals.values())
