"""Turn running text into sentences of lower-case words, as they would be said."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import TypeAlias

from elocute.cancellation import checkpoint
from elocute.errors import OptionError, TextError
from elocute.models.loading import load_dictionary
from elocute.text import tokenize
from elocute.text.characters import normalize
from elocute.text.phrases import phrases
from elocute.training.language.sentences import Piece, split_sentences, without_markup
from elocute.training.language.sources import Text, read_lines

_Reader: TypeAlias = Callable[[list[Piece]], list[str]]

_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,11}")
# Older Romanian text has Turkish cedillas where the alphabet has commas.
_SPELLING = {"ro": str.maketrans("şţ", "șț")}


def clean(text: Text, language: str | None = None, *, wrapped: bool = False) -> Iterator[str]:
    """Yield each sentence without capitals, punctuation, markup and web addresses.

    With a `language`, numbers are spelled out. A line's end closes a sentence unless the text is
    `wrapped`, when an empty line does.

    >>> list(clean(["Mr. Li paid $5. Why?"], "en"))
    ['mister li paid five dollars', 'why']
    """
    lines = read_lines(text)
    if wrapped:
        lines = (" ".join(group) for _, group in groupby(lines, lambda line: not line.strip()))
    return map(" ".join, _sentences(lines, _reader(language)))


def read_sentences(text: Text, as_is: bool) -> Iterator[list[str]]:
    """Each sentence's words: cleaned in no one language, or else just split at white space."""
    if not as_is:
        return _sentences(read_lines(text), _as_written)
    unmarked = ([w for w in line.split() if w not in ("<s>", "</s>")] for line in read_lines(text))
    return filter(None, unmarked)


def _sentences(lines: Iterable[str], read: _Reader) -> Iterator[list[str]]:
    for line in lines:
        checkpoint()
        yield from filter(None, map(read, split_sentences(without_markup(html.unescape(line)))))


def _as_written(pieces: list[Piece]) -> list[str]:
    return [word for piece in pieces for word in piece.words]


@cache
def _reader(language: str | None) -> _Reader:
    if language is None:
        return _as_written
    code = re.split("[-_]", language.lower())[0]
    return _english_reader() if code == "en" else _number_reader(code)


def _english_reader() -> _Reader:
    known = frozenset(load_dictionary()).__contains__

    def read(pieces: list[Piece]) -> list[str]:
        sentence = " ".join(p.text for p in pieces if p.words or len(p.text) == 1)
        try:
            said = " ".join(phrases(token, known)[0] for token in tokenize(sentence))
        except TextError:  # no words, or more than a prompt may have
            return _as_written(pieces)
        return said.lower().split()

    return read


def _number_reader(code: str) -> _Reader:
    from unicode_rbnf import RbnfEngine

    if code not in (codes := RbnfEngine.get_supported_languages()):
        listed = ", ".join(sorted(known for known in codes if len(known) <= 3))
        raise OptionError(f"cannot spell numbers in {code!r}: give no language, or one of {listed}")
    engine = RbnfEngine.for_language(code)

    @lru_cache(maxsize=1 << 16)
    def say(word: str) -> list[str]:
        if _WHOLE_NUMBER.fullmatch(word):
            word = normalize(engine.format_number(int(word)).text).lower()
        return word.translate(_SPELLING.get(code, {})).split()

    return lambda pieces: [said for word in _as_written(pieces) for said in say(word)]
