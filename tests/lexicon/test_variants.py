"""English spelling read by the rules of a first language."""

import pytest

from elocute.errors import ModelError, OptionError
from elocute.lexicon.ipa import ARPABET
from elocute.lexicon.variants import FirstLanguage


@pytest.mark.parametrize(
    ("spelling", "phones"),
    [
        ("nice", "N IH S EH"),
        ("have", "AH B EH"),
        ("gently", "HH EH N T L IH"),
        ("guest", "G EH S T"),
        ("Chilly", "CH IH Y IH"),
        ("quick", "K IH K"),
        ("radio", "R AH DH IH AA"),
        ("taxi", "T AH K S IH"),
        ("café", "K AH F EH"),
        ("is so", "IH S S AA"),
        ("h", ""),
    ],
)
def test_spanish_reads_the_spelling_by_its_own_rules(spelling, phones):
    assert FirstLanguage("es", ARPABET).read(spelling) == tuple(phones.split())


def test_only_h_is_silent_in_spanish():
    spanish = FirstLanguage("ES", ARPABET)
    assert [letter for letter in "abcdefghijklmnopqrstuvwxyz" if not spanish.read(letter)] == ["h"]


def test_an_unknown_language_is_refused_with_the_known_ones():
    with pytest.raises(OptionError, match=r"\['es'\], not 'Spanish'"):
        FirstLanguage("Spanish", ARPABET)


def test_a_model_without_the_phones_is_refused():
    with pytest.raises(OptionError, match="lacks: HH"):
        FirstLanguage("es", set(ARPABET) - {"HH"})


@pytest.mark.parametrize(
    ("phones", "ways"),
    [
        ("N AY S", ["n a i s"]),
        ("W IH SH", ["g u i ch"]),
        ("TH IH NG", ["s i n g", "s i n"]),
        ("N XX", []),
    ],
)
def test_english_phones_become_the_nearest_spanish_ones(phones, ways):
    found = FirstLanguage("es", ARPABET).accent(tuple(phones.split()))
    assert list(map(" ".join, found)) == ways


def test_every_english_phone_has_a_spanish_one_that_maps_back():
    spanish = FirstLanguage("es", ARPABET)
    assert set(spanish.to_own) == set(ARPABET)
    assert set().union(*spanish.accent(tuple(ARPABET))) <= set(spanish.from_own)


def test_r_is_trilled_at_the_start_or_when_doubled():
    assert " ".join(FirstLanguage("es", ARPABET).read_own("rare carry")) == "rr a r e k a rr i"


def test_a_native_model_may_use_capitals_and_lack_finer_phones():
    phones = ["CH", *"ABDEFGIJKLMNOPRSTUY"]
    spanish = FirstLanguage("es", ARPABET)
    names = spanish.names_in(phones)
    assert [names[own] for own in ("ch", "rr", "x")] == [["CH"], ["R"], ["K", "S"]]
    with pytest.raises(ModelError, match=r"lacks a ch$"):
        spanish.names_in(set(phones) - {"A", "CH"})
