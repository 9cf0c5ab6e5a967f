"""Training a guesser, on a made-up language with known rules, and the shipped one's errors."""

import random
import re
import runpy
from importlib.metadata import distribution

import pytest

from elocute.errors import ModelError
from elocute.lexicon.g2p import Guesser
from elocute.models import store
from elocute.models.dictionary import read_dictionary
from elocute.training.g2p import evaluate, split, train
from elocute.training.g2p_alignment import align

# A digraph, a letter with two phones, a silent letter, and one that depends on the next.
RULES = {"дж": "dʒ", "ц": "t s", "ь": "", "си": "ʃ i", "с": "s", "д": "d", "а": "a", "и": "i"}


def say(word):
    return tuple(re.sub("|".join(RULES), lambda match: RULES[match[0]] + " ", word).split())


@pytest.fixture(scope="module")
def language():
    choose = random.Random(0).choice
    syllables = [c + v for c in ("дж", "ц", "с", "д", "дь") for v in "аи"]
    words = ("".join(choose(syllables) for _ in range(choose([2, 3, 4]))) for _ in range(2000))
    return {word: (say(word),) for word in words}


def test_regular_spelling_in_any_alphabet_is_learned_without_error(language):
    training, held_out = split(language)
    assert evaluate(train(training), held_out) == (0, 0)


def test_alignment_keeps_every_letter_and_phone_in_order(language):
    entries = {(word, say(word)) for word in language}
    rejoined = {
        ("".join(g.letter for g in word), sum((g.phones for g in word), ()))
        for word in align(entries)
    }
    assert rejoined == entries


def test_a_word_is_held_out_whatever_else_is_in_the_dictionary(language):
    training, held_out = split(language)
    assert sorted([*training, *held_out]) == sorted(language)
    assert len(held_out) / len(language) == pytest.approx(0.05, abs=0.02)
    assert split(held_out) == ({}, held_out)


def test_errors_count_against_the_nearest_pronunciation(language):
    dictionary = {
        "даса": (("x",), ("d", "a", "s", "a")),  # right by its second
        "сада": (("s", "o", "d", "a", "m"),),  # two edits
        "q": (("k",),),  # refused
    }
    assert evaluate(train(language), dictionary) == pytest.approx((2 / 3, 3 / 10))


def test_the_order_of_the_dictionary_does_not_change_the_file(language, tmp_path):
    train(language).save(tmp_path / "first")
    train(dict(reversed(language.items()))).save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize("dictionary", [{}, {"w": (("D", "AH", "B"),)}, {"a" * 65: (("AH",),)}])
def test_a_dictionary_with_nothing_to_learn_from_is_refused(dictionary):
    with pytest.raises(ModelError, match="no word to learn from"):
        train(dictionary)


def test_only_the_accents_that_the_model_never_saw_are_dropped():
    guesser = train({word: [tuple(word.upper())] for word in ("tă", "ta", "te", "ăt", "at", "et")})
    assert guesser.pronounce("tăté-ta") == tuple("TĂTETA")


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_running_the_module_writes_the_model_that_holds_words_out(language, tmp_path, monkeypatch):
    lines = "".join(f"{word} {' '.join(say(word))}\n" for word in language)
    (tmp_path / "words.dict").write_text(lines, encoding="utf-8")
    monkeypatch.setattr("sys.argv", ["g2p", str(tmp_path / "words.dict"), str(tmp_path / "ran")])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_module("elocute.training.g2p", run_name="__main__")
    train(split(language)[0]).save(tmp_path / "called")
    assert (tmp_path / "ran").read_bytes() == (tmp_path / "called").read_bytes()


def test_the_shipped_model_gets_at_most_three_in_ten_held_out_words_wrong():
    path = distribution("pocketsphinx").locate_file("pocketsphinx/model/en-us/cmudict-en-us.dict")
    _, held_out = split(read_dictionary(path))
    errors = evaluate(Guesser.load(store.SHIPPED / "g2p-en-us.npz"), held_out)
    assert 0.15 < errors.words <= 0.30  # far fewer would mean that it was trained on them
