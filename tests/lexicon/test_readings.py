"""What the default English lexicon accepts for each kind of token."""

import pickle
from importlib.metadata import distribution

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elocute.errors import TextError
from elocute.lexicon import Lexicon
from elocute.lexicon.g2p import guess
from elocute.lexicon.ipa import ARPABET
from elocute.models.dictionary import read_dictionary
from elocute.text import tokenize
from elocute.text.choices import MAX_READINGS


@pytest.fixture(scope="module")
def lexicon():
    path = distribution("pocketsphinx").locate_file("pocketsphinx/model/en-us/cmudict-en-us.dict")
    return Lexicon(read_dictionary(path), sorted(ARPABET))


def said(lexicon, prompt):
    """The readings of each token, as text."""
    return [
        [" ".join(word.text for word in reading) for reading in lexicon.readings(token)]
        for token in tokenize(prompt)
    ]


def accepts(choices, speech):
    if not choices:
        return not speech
    return any(
        accepts(choices[1:], speech[len(choice) + 1 :])
        for choice in choices[0]
        if f"{speech} ".startswith(f"{choice} ")
    )


# A prompt, its commonest reading, and others that must be accepted.
CASES = """
1990 | nineteen ninety | one thousand nine hundred and ninety | one nine nine zero
1905 | nineteen oh five
2005 | two thousand five | two thousand and five | twenty oh five
101 | one hundred one | a hundred and one | one oh one
1,200 | one thousand two hundred | twelve hundred
2,000,015 | two million fifteen | two million and fifteen
100000 | one hundred thousand | a hundred thousand
007 | oh oh seven | zero zero seven
１２ | twelve
3.14 | three point one four
0.5 | zero point five | point five
−5 | minus five | negative five
3/4 | three quarters | three fourths | three over four
1½ | one and a half
2 1/3 | two and a third | two and one third
24/7 | twenty four seven
5-10% | five to ten percent
$5-10 | five to ten dollars
5–10 | five to ten | five ten
555-0134 | five five five zero one three four | five five five oh one three four
21st | twenty first
the 1990s | the nineteen nineties
the ’80s | the eighties
2000s | two thousands
7:30 | seven thirty | half past seven
7:00 | seven o'clock | seven
12:45 | twelve forty five | a quarter to one
7:05pm | seven oh five p m
14:10 | fourteen ten | two ten | ten past two
at 7.30 | at seven thirty
2024-03-25 | march twenty fifth twenty twenty four | the twenty fifth of march twenty twenty four
3/5/1999 | march fifth nineteen ninety nine | the third of may nineteen ninety nine
Jan. 3 | january third | january the third | january three
5 May | the fifth of may | five may
$1 | one dollar | a dollar
$5.50 | five dollars and fifty cents | five fifty | five dollars fifty
$1.01 | one dollar and one cent | one oh one
£0.99 | ninety nine pence
7€ | seven euros
$5 million | five million dollars | five million
$2.5bn | two point five billion dollars
50 % | fifty percent
5km | five kilometers | five k m
1 kg | one kilogram | one kilo
6 ft | six feet | six foot
60 km/h | sixty kilometers per hour
-3°C | minus three degrees celsius | minus three degrees
20 °F | twenty degrees fahrenheit
5m² | five square meters
5 in all | five in all
5G | five g
MP3 | m p three
4x4 | four by four
10-year-old | ten year old
mid-1990s | mid nineteen nineties
salt & pepper | salt and pepper
R&D | r and d
C++ | c plus plus
and/or | and or
Dr. Lee | doctor lee
Elm Dr. is here | elm drive is here
St. Louis | saint louis
Main St. | main street | main saint
e.g. | e g | for example
No. 5 | number five
Henry VIII | henry the eighth
World War II | world war two
CHAPTER IV | chapter four
the NHS | the n h s
the WHO | the who | the w h o
forty‑seven | forty seven
Ｈｅｌ\u200blo it’s | hello it's
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_tokens_are_read_as_people_say_them(lexicon, case):
    prompt, commonest, *others = case.split(" | ")
    choices = said(lexicon, prompt)
    assert " ".join(readings[0] for readings in choices) == commonest
    assert [speech for speech in others if not accepts(choices, speech)] == []
    first_readings = (lexicon.readings(token)[0] for token in tokenize(prompt))
    assert not any(word.guessed for reading in first_readings for word in reading)


@pytest.mark.parametrize("case", [str.upper, str.lower, str.capitalize])
def test_ordinary_words_have_one_reading_in_any_letter_case(lexicon, case):
    words = "after the war i sat in the sun. no, who told us it was a mix"
    assert said(lexicon, case(words)) == [[token.text] for token in tokenize(words)]


def sounds(lexicon, prompt):
    return {
        " ".join(p)
        for (word,) in lexicon.readings(tokenize(prompt)[0])
        for p in word.pronunciations
    }


def test_accents_are_folded_whether_composed_or_not(lexicon):
    assert sounds(lexicon, "Café") == sounds(lexicon, "cafe\u0301") == sounds(lexicon, "cafe")


def test_an_apostrophe_outside_the_token_still_finds_its_entry(lexicon):
    assert "AH M" in sounds(lexicon, "’em")


def test_an_unknown_word_and_its_possessive_are_marked_as_guessed(lexicon):
    [(word,)], [(possessive,)] = map(lexicon.readings, tokenize("Zorblüm ZORBLUM'S"))
    assert word.guessed
    assert possessive.guessed
    assert word.pronunciations == (guess("zorblum"),)
    assert possessive.pronunciations == ((*guess("zorblum"), "Z"),)


@pytest.mark.parametrize("word", ["你好", "привет", "ЦРУ", "नमस्ते", "abc-漢", "5個", "caf\ufffd"])
def test_another_script_is_refused_by_name(lexicon, word):
    with pytest.raises(TextError, match=word):
        said(lexicon, f"say {word} now")


@pytest.mark.parametrize("piece", ["1-", "9", "s'", "a's", "1.", "1/", "A&", "1,000", "CDs"])
def test_the_longest_tokens_have_few_readings(lexicon, piece):
    readings = lexicon.readings(tokenize(piece * (100 // len(piece)))[0])
    assert 1 <= len(readings) <= MAX_READINGS
    assert all(len(word.pronunciations) <= 8 for reading in readings for word in reading)


PIECES = [*"0159.,:/-–$€%°#+&'½²xmsIAé ", "00", "12", "1990", "st", "pm", "May ", "km", "Dr"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_latin_token_can_be_said_with_the_models_phones(lexicon, text):
    for token in tokenize(f"{text} end"):
        readings = lexicon.readings(token)
        assert 1 <= len(readings) <= MAX_READINGS
        assert all(readings)
        for word in {word for reading in readings for word in reading}:
            assert word.pronunciations
            assert all(phones and ARPABET.issuperset(phones) for phones in word.pronunciations)


def test_readings_do_not_depend_on_earlier_calls_or_on_pickling(lexicon):
    tokens = tokenize("Zorblax, the ZORBLAX's A4 and a ZorbLax")
    copy = pickle.loads(pickle.dumps(Lexicon(lexicon.dictionary, sorted(ARPABET))))
    assert [lexicon.readings(t) for t in tokens] == [copy.readings(t) for t in tokens[::-1]][::-1]
