"""The English pronunciations that follow from a rule: names of letters, and endings such as 's."""

from string import ascii_uppercase

from elocute.lexicon.ipa import VOWELS
from elocute.models.dictionary import Pronunciation

_NAMES = (
    "EY,B IY,S IY,D IY,IY,EH F,JH IY,EY CH,AY,JH EY,K EY,EH L,EH M,EH N,OW,P IY,K Y UW,AA R,EH S,"
    "T IY,Y UW,V IY,D AH B AH L Y UW,EH K S,W AY,Z IY|Z EH D"
)
LETTERS = {
    letter: tuple(tuple(name.split()) for name in names.split("|"))
    for letter, names in zip(ascii_uppercase, _NAMES.split(","), strict=True)
}

_SIBILANTS = frozenset({"S", "Z", "SH", "ZH", "CH", "JH"})
_VOICELESS = frozenset({"P", "T", "K", "F", "TH", "S", "SH", "CH"})
_CONTRACTIONS = {"ll": "L", "ve": "V", "d": "D"}
ENDINGS = frozenset({"s", "re", *_CONTRACTIONS})


def with_ending(stem: Pronunciation, ending: str) -> tuple[Pronunciation, ...]:
    """The pronunciations of a stem followed by an apostrophe and one of `ENDINGS`."""
    last = stem[-1]
    if ending == "re":
        return ((*stem, "ER"),)
    if ending != "s":
        phone = _CONTRACTIONS[ending]
        return ((*stem, phone) if last in VOWELS else (*stem, "AH", phone),)
    if last in _SIBILANTS:
        return (*stem, "IH", "Z"), (*stem, "AH", "Z")
    return ((*stem, "S" if last in _VOICELESS else "Z"),)
