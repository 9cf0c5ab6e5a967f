"""English spelling read by the rules of a first language."""

import pytest

from elocute.errors import OptionError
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
