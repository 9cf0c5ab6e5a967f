"""Word errors, against a plain recursion."""

import threading
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute.cancellation import limit
from elocute.errors import TimeLimitError
from elocute.recognition.listener import Listener
from elocute.training.transcription import spoken_errors
from elocute.training.word_errors import WordErrors, count_errors


@cache
def fewest(reference, hypothesis):
    """Edits, substitutions, deletions and insertions."""
    if not reference or not hypothesis:
        return len(reference + hypothesis), 0, len(reference), len(hypothesis)
    differ = reference[0] != hypothesis[0]
    ways = (
        (fewest(reference[1:], hypothesis[1:]), (differ, differ, 0, 0)),
        (fewest(reference[1:], hypothesis), (1, 0, 1, 0)),
        (fewest(reference, hypothesis[1:]), (1, 0, 0, 1)),
    )
    return min(tuple(map(sum, zip(*way, strict=True))) for way in ways)


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_the_counts_are_those_of_the_fewest_edits(reference, hypothesis):
    expected = WordErrors(len(reference), *fewest(reference, hypothesis)[1:])
    assert count_errors(list(reference), list(hypothesis)) == expected


def test_an_hour_of_words_keeps_its_planted_errors():
    reference = [str(number) for number in range(10_000)]
    hypothesis = ["x", "y", *reference[:3000], *reference[3005:9999], "z"]
    assert count_errors(reference, hypothesis) == WordErrors(10_000, 1, 5, 2)


def test_pooled_errors_weigh_each_word_alike():
    total = count_errors(["a"], ["b", "c"]) + count_errors(list("abcd"), list("abcd"))
    assert (total.rate, WordErrors().rate) == (2 / 5, 0)


def test_counting_can_be_cancelled():
    (stop := threading.Event()).set()
    with limit(stop=stop), pytest.raises(TimeLimitError):
        count_errors(["a"], ["b"])


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("Forty-seven, for $5!", "forty seven for five dollars", WordErrors(5)),
        ("forty two", "42", WordErrors(2)),
        ("in 1999", "in nineteen ninety nine", WordErrors(4)),
        ("room 105", "room one hundred and five", WordErrors(5)),
        ("105", "105", WordErrors(3)),
        ("42", "forty three", WordErrors(2, 1)),
        ("你好5 there", "", WordErrors(2, 0, 2)),
    ],
)
def test_texts_are_compared_as_they_are_said(reference, hypothesis, expected):
    assert spoken_errors(Listener().lexicon, reference, hypothesis) == expected
