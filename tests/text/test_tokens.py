"""Where words start and end."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute.errors import TextError
from elocute.text import tokenize
from elocute.text.tokens import MAX_CHARACTERS, MAX_WORD_LENGTH, MAX_WORDS


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("“Hello,” she said.", "Hello she said"),
        ("forty-seven—or so -- it seems - to me--yes", "forty-seven or so it seems to me yes"),
        ("pages 5–10", "pages 5 10"),
        ("($5), 50%! €1,000.50; 20°C, 7€.", "$5 50% €1,000.50 20°C 7€"),
        ("-5, −2.5 and .5 or #1", "-5 −2.5 and .5 or #1"),
        ("wait...5 more", "wait...5 more"),
        ("C++ & C#, *really*", "C++ & C# really"),
        ("'tis the dogs' ‘bowl’, isn’t it", "tis the dogs bowl isn’t it"),
        ("the U.S. at 9 a.m.", "the U.S at 9 a.m"),
        ("I❤️you 👩‍👩‍👧 👍🏽 🇬🇧 1️⃣ ℹ️ ‼️ :) too™", "I you too"),
        ("cafe\u0301, s’il", "cafe\u0301 s’il"),
        ("\ufeffone\u00a0t\u200bwo\u200b\u3000Ｔｈｒｅｅ！", "one t\u200bwo Ｔｈｒｅｅ"),
    ],
)
def test_a_word_stands_between_spaces_or_dashes_less_its_punctuation(prompt, words):
    assert [token.text for token in tokenize(prompt)] == words.split(" ")


def test_punctuation_and_line_breaks_invite_a_pause_but_quotes_and_titles_do_not():
    tokens = tokenize("Well, Mr. Lee “said” so—then\nleft - fast (very) indeed.")
    paused = [token.text for token in tokens if token.pause]
    assert paused == ["Well", "so", "then", "left", "fast", "very", "indeed"]


@given(st.text())
def test_spans_are_in_order_and_hold_the_text(text):
    prompt, end = f"{text} word", 0
    for token in tokenize(prompt):
        assert end <= token.span[0] < token.span[1]
        assert prompt[slice(*token.span)] == token.text
        end = token.span[1]
    assert end == len(prompt)


@pytest.mark.parametrize("prompt", ["", " \n", "?! — …", "🎉", "\u200b"])
def test_a_prompt_without_words_is_refused(prompt):
    with pytest.raises(TextError, match="no words"):
        tokenize(prompt)


@pytest.mark.parametrize("prompt", [None, b"hello", ["hello"], 5])
def test_a_prompt_must_be_a_string(prompt):
    with pytest.raises(TextError, match=type(prompt).__name__):
        tokenize(prompt)


def test_the_limits_are_inclusive_and_named():
    assert len(tokenize(("a " * MAX_WORDS).ljust(MAX_CHARACTERS))) == MAX_WORDS
    for prompt, limit in [
        ("a " * (MAX_WORDS + 1), MAX_WORDS),
        ("a".ljust(MAX_CHARACTERS + 1), MAX_CHARACTERS),
        ("a" * (MAX_WORD_LENGTH + 1), MAX_WORD_LENGTH),
    ]:
        with pytest.raises(TextError, match=f"{limit:,}"):
            tokenize(prompt)


@pytest.mark.parametrize("filler", [".", "-", "$", "$-", "&", "'", "\u200b", " "])
def test_a_very_long_run_of_punctuation_is_skipped(filler):
    run = filler * 40_000
    assert [token.text for token in tokenize(f"one{run} {run}, two")] == ["one", "two"]
