"""Dictionaries, callers' entries and phone sets, on tiny dictionaries."""

import pytest

from elocute.errors import ModelError, TextError
from elocute.lexicon import Lexicon
from elocute.lexicon.ipa import ARPABET, to_ipa
from elocute.models.dictionary import Dictionary
from elocute.text import tokenize

WORDS = Dictionary(
    ["cat K AE1 T", "dog D AO1 G", "dog D AA1 G", "dog D AA2 G", "fox F AA K S", "loch L AA X"]
)


def english(extra=None):
    return Lexicon(WORDS, sorted(ARPABET), extra)


def sounds(lexicon, prompt):
    (reading,) = lexicon.readings(tokenize(prompt)[0])
    return [[" ".join(phones) for phones in word.pronunciations] for word in reading]


def test_every_pronunciation_is_kept_in_order_without_stress():
    assert sounds(english(), "cat-DOG") == [["K AE T"], ["D AO G", "D AA G"]]


@pytest.mark.parametrize(
    ("word", "first"),
    [
        ("cat’s", "K AE T S"),
        ("dog's", "D AO G Z"),
        ("fox's", "F AA K S IH Z"),
        ("cat'll", "K AE T AH L"),
    ],
)
def test_an_ending_follows_the_last_sound_of_its_stem(word, first):
    assert sounds(english(), word)[0][0] == first


def test_an_entry_with_a_phone_that_the_model_lacks_is_named():
    with pytest.raises(ModelError, match=r"'loch'.*'X'"):
        sounds(english(), "loch")


@pytest.mark.parametrize(
    ("written", "phones"),
    [
        ("T AH0 M EY1 T OW2", "T AH M EY T OW"),
        (["t", "ah0", "y"], "T AH Y"),
        ("/təˈmɑːtəʊ/", "T AH M AA T OW"),
        ("[tʰəˈmeɪɾoʊ]", "T AH M EY T OW"),
        ("t͡ʃ ɝ tʃ", "CH ER CH"),
        (["dʒ", "ɔɪ"], "JH OY"),
        ("ˈnʌt.ʃel", "N AH T SH EH L"),
        ("ˈbʌtn̩", "B AH T AH N"),
        ("bɜː(r)d", "B ER D"),
        ("ˈtiːtʃər", "T IY CH ER"),
        ("hɪər", "HH IH R"),
        ("j e s", "Y EH S"),
    ],
)
def test_arpabet_and_ipa_are_parsed(written, phones):
    assert english().parse(written) == tuple(phones.split())


@pytest.mark.parametrize("phone", sorted(ARPABET))
def test_each_phone_survives_a_trip_through_ipa(phone):
    assert english().parse(f"/{to_ipa(phone)}/") == (phone,)


def test_a_phone_outside_arpabet_is_its_own_symbol():
    assert to_ipa("rr") == "rr"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("K AE TX", "'TX'"),
        ("k ae tx", "'tx'"),
        ("/bʁa/", "'ʁ'"),
        ("", "no phones"),
        ([], "no phones"),
        ("/ˈ/", "no phones"),
        (["K", 5], "list of str"),
        ("/ˈiːðə/, /ˈaɪðə/", "several"),
        ("AH " * 1000, "1,000"),
    ],
)
def test_a_bad_pronunciation_is_refused_with_its_cause(written, cause):
    with pytest.raises(TextError, match=cause):
        english().parse(written)


@pytest.mark.parametrize(
    ("extra", "prompt", "expected"),
    [
        ({"Cat": "K AA1 T"}, "CAT!", ["K AA T"]),
        ({"cat": ["kɑt", "K EH T"]}, "cat", ["K AA T", "K EH T"]),
        ({"cat": ["K", "AA1", "T"]}, "cat", ["K AA T"]),
        ({"cat": [["K", "AA1", "T"], ["K", "AA"]]}, "cat", ["K AA T", "K AA"]),
        ({"a": ["AH", "EY"]}, "a", ["AH", "EY"]),
        ({"C++": "S IY P IY"}, "(c++)", ["S IY P IY"]),
        ({"NASA": "N AA S AA"}, "NASA did", ["N AA S AA"]),
        ({"Dr.": "D AA K"}, "Dr. Fox", ["D AA K"]),
        ({"1990": "N AY N"}, "1990", ["N AY N"]),
        ({"小明": "ʃaʊmɪŋ"}, "小明", ["SH AW M IH NG"]),
        ({"Zoë": "Z OW IY"}, "Zoe\u0308’s", ["Z OW IY Z"]),
    ],
)
def test_a_callers_entry_replaces_every_other_reading(extra, prompt, expected):
    assert sounds(english(extra), prompt) == [expected]


def test_a_callers_lexicon_can_be_a_file(tmp_path):
    path = tmp_path / "names.txt"
    path.write_text("Ming\t/mɪŋ/\nMING(2) M IY1 NG\n", encoding="utf-8")
    assert (
        sounds(english(path), "Ming")
        == sounds(english(str(path)), "ming")
        == [["M IH NG", "M IY NG"]]
    )


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"cat": "K Q"}, "'cat'.*'Q'"),
        ({"cat": None}, "'cat'.*None"),
        ({"New York": "N UW"}, "'New York'.*each word"),
        ({5: "F AY V"}, "must be a word"),
        (["cat"], "mapping or a path"),
    ],
)
def test_a_bad_lexicon_is_refused_at_once(extra, cause):
    with pytest.raises(TextError, match=cause):
        english(extra)


def test_another_language_is_neither_expanded_nor_guessed():
    words = Dictionary(["año a gn o", "ano a n o", "l' l"])
    lexicon = Lexicon(words, ["a", "gn", "l", "n", "o"], {"Ana": "a n a"}, english=False)
    assert sounds(lexicon, "¡AN\u0303O-Ana!") == [["a gn o"], ["a n a"]]
    assert sounds(lexicon, "l’año") == [["l"], ["a gn o"]]
    for word in ("5", "nano", "año's"):
        with pytest.raises(TextError, match=word):
            sounds(lexicon, word)
