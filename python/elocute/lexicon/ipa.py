"""Convert between ARPAbet and the International Phonetic Alphabet, for English."""

import re
import unicodedata

from elocute.errors import TextError

# Each ARPAbet phone, the symbol that we write for it, and others that dictionaries use.
_SYMBOLS = {
    "AA": "ɑ ɒ aː ä",
    "AE": "æ a",
    "AH": "ʌ ə ɐ",
    "AO": "ɔ oː",
    "AW": "aʊ ɑʊ æʊ au",
    "AY": "aɪ ʌɪ ɑɪ ai",
    "EH": "ɛ e",
    "ER": "ɝ ɚ ɜ ɜɹ ɝɹ ɚɹ əɹ əː əːɹ ɜːɹ ɹ̩",
    "EY": "eɪ ɛɪ ei eː",
    "IH": "ɪ ɨ ᵻ ɩ",
    "IY": "i",
    "OW": "oʊ əʊ o ou",
    "OY": "ɔɪ oɪ ɔi oi",
    "UH": "ʊ ᵿ ɵ",
    "UW": "u ʉ",
    "B": "b",
    "CH": "tʃ ʧ",
    "D": "d",
    "DH": "ð",
    "F": "f",
    "G": "ɡ g",
    "HH": "h ɦ",
    "JH": "dʒ ʤ",
    "K": "k x",
    "L": "l ɫ",
    "M": "m ɱ",
    "N": "n",
    "NG": "ŋ",
    "P": "p",
    "R": "ɹ",
    "S": "s",
    "SH": "ʃ",
    "T": "t ɾ ʔ",
    "TH": "θ",
    "V": "v",
    "W": "w ʍ",
    "Y": "j",
    "Z": "z",
    "ZH": "ʒ",
}
ARPABET = frozenset(_SYMBOLS)
VOWELS = frozenset(phone for phone in ARPABET if phone[0] in "AEIOU")

_TO_IPA = {phone: symbols.split()[0] for phone, symbols in _SYMBOLS.items()}
_FROM_IPA = {
    unicodedata.normalize("NFD", symbol): phone
    for phone, symbols in _SYMBOLS.items()
    for symbol in symbols.split()
} | {
    # Syllabic consonants, and British diphthongs written with the r that Americans say.
    "l̩": "AH L",
    "ɫ̩": "AH L",
    "m̩": "AH M",
    "n̩": "AH N",
    "ɪəɹ": "IH R",
    "eəɹ": "EH R",
    "ɛəɹ": "EH R",
    "ʊəɹ": "UH R",
    "aɪəɹ": "AY ER",
    "aʊəɹ": "AW ER",
}
_SAME_SOUND = str.maketrans("rɻ:ᵊε", "ɹɹːəɛ", "()\u0361\u035c") | {ord("˞"): "ɹ"}
_SEGMENT = re.compile("|".join(sorted(_FROM_IPA, key=len, reverse=True)) + r"|\S")
# Brackets, and marks of stress, syllables, length and fine detail.
_MARKS = frozenset("/[]\\ˈˌ'’,.·-‿ːˑʰʲʷˠ̚")


def to_ipa(phone: str) -> str:
    """The symbol of an ARPAbet phone. Any other phone is returned as it is."""
    return _TO_IPA.get(phone, phone)


def from_ipa(transcription: str) -> tuple[str, ...]:
    """The nearest ARPAbet phones. A space or a mark keeps two symbols apart: `t.ʃ` is not `tʃ`.

    >>> from_ipa("/təˈmɑːtəʊ/")
    ('T', 'AH', 'M', 'AA', 'T', 'OW')
    """
    phones: list[str] = []
    plain = unicodedata.normalize("NFD", transcription.replace("ʳ", "ɹ")).translate(_SAME_SOUND)
    for segment in _SEGMENT.findall(plain):
        if segment in _FROM_IPA:
            phones += _FROM_IPA[segment].split()
        elif segment not in _MARKS and not unicodedata.combining(segment):
            raise TextError(f"{segment!r} in {transcription!r} is not an IPA symbol of English")
    return tuple(phones)
