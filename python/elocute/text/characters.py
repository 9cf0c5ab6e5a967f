"""Sort characters into the few kinds that decide where words start and end, and normalise them."""

import re
import unicodedata

_APOSTROPHES = "'’‘ʼʻ‛`´′＇"
_HYPHENS = "-‐‑−﹣－"

# A kind is one ASCII character, so that the kinds of a text can be searched as a string.
# Besides these: "a" letter, "9" digit, "m" accent, "$" currency, "z" invisible, " " space or emoji.
_MEMBERS = {
    "\n": "\n\r\v\f\x85\u2028\u2029",
    "D": "‒–—―⸺⸻﹘",  # dashes
    "-": _HYPHENS,
    ".": ".．",
    ",": ",;:!?()[]{}…¡¿，；：！？（）。、•",  # punctuation that invites a pause
    "p": _APOSTROPHES + "^",  # other punctuation
    "%": "%％‰°℃℉",  # signs that follow a number
    "#": "#＃№♯",
    "+": "+＋",
    "&": "&＆=＝×÷@±§",  # signs that are words by themselves
    "k": "\u20e3",  # makes a keycap emoji of the digit before it
    "z": "\ufe0e\ufe0f",
    " ": "\tℹ",
    "a": "\ufffd",  # stands for a lost letter, which is to be reported and not skipped
}
_BY_CATEGORY = {"Sc": "$", "Sm": "p", "Cf": "z", "Cs": "a"}
_BY_MAJOR_CATEGORY = {"L": "a", "N": "9", "M": "m", "P": "p"}
_NOT_WORDS = re.compile(r"--+|[9#]z?k")


class _Kinds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        category = unicodedata.category(chr(code))
        return _BY_CATEGORY.get(category) or _BY_MAJOR_CATEGORY.get(category[0], " ")


_KINDS = _Kinds({ord(member): kind for kind, members in _MEMBERS.items() for member in members})
_KINDS.update({code: _KINDS[code] for code in range(256)})

_PLAIN = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(_HYPHENS, "-") | {"♯": "#"})
_VULGAR_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_POWER = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹])")
# Latin letters that Unicode does not decompose into a base letter and an accent.
_BASE_LETTERS = str.maketrans(
    dict(zip("øłđħıŧØŁĐĦŦəƏ", "oldhitOLDHTeE", strict=True))
    | {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th", "ð": "th", "ŋ": "ng"}
    | {"ẞ": "SS", "Æ": "AE", "Œ": "OE", "Þ": "TH", "Ð": "TH", "Ŋ": "NG"}
)


def kinds(text: str) -> str:
    """The kind of each character. Two hyphens in a row are a dash, and a keycap is a space."""
    return _NOT_WORDS.sub(
        lambda run: ("D" if run[0][0] == "-" else " ") * len(run[0]), text.translate(_KINDS)
    )


def normalize(text: str) -> str:
    """Compose accents, drop invisible characters and make typographic forms plain.

    >>> normalize("Ｊo’s"), normalize("1½"), normalize("10²")
    ("Jo's", '1 1/2', '10^2')
    """
    if text.isascii():
        return text.replace("`", "'")
    visible = "".join(character for character in text if _KINDS[ord(character)] != "z")
    spaced = _POWER.sub("^", _VULGAR_FRACTION.sub(" ", visible.translate(_PLAIN)))
    return unicodedata.normalize("NFKC", spaced).replace("⁄", "/")


def fold_accents(text: str) -> str:
    """Write Latin letters as a to z. Letters of other scripts stay what they are."""
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFD", text).translate(_BASE_LETTERS)
    return "".join(character for character in decomposed if not unicodedata.combining(character))
