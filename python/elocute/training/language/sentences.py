"""Find the sentences and words in a line of running text, in any language that uses spaces."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from elocute.errors import TextError
from elocute.text import tokenize
from elocute.text.characters import normalize

# Without a quoted value, a tag may have one bare word after its name. So "a<b and c>d" is text.
_MARKUP = re.compile(
    r"""
    </? (?= [^<>]{1,1000}+ > ) [A-Za-z] [\w:-]*+
    (?: (?= \s [^<>]*? = \s*+ ["'] ) [^<>]*+
      | (?: \s++ [\w:-]++ = [^\s<>]++ )*+ (?: \s++ [\w:-]++ (?: \s++ [\w:-]++ = [^\s<>]++ )*+ )? )
    \s*+ /? >
    | & \#? \w{1,10} ;
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(r"://|\bwww\.|\w@[\w-]+\.\w", re.IGNORECASE)
_STOP = re.compile(r"[.!?…。！？؟।]")
_DOTTED = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]")


class Piece(NamedTuple):
    """What stands between two spaces."""

    text: str
    words: tuple[str, ...]  # as a dictionary lists them
    spans: tuple[tuple[int, int], ...]  # of the words in `text`
    stop: str  # the mark with which it may end a sentence, if any


def without_markup(line: str) -> str:
    """Put spaces in the place of HTML tags and entities, so that every word keeps its place."""
    return _MARKUP.sub(lambda found: " " * len(found[0]), line)


def split_sentences(line: str) -> Iterator[list[Piece]]:
    """All of the line's pieces, by sentence. A full stop before a small letter ends none."""
    pieces = list(map(_piece, line.split()))
    first = 0
    for last in [place for place, piece in enumerate(pieces[:-1], start=1) if piece.stop]:
        if pieces[last - 1].stop not in ".…" or not pieces[last].text[0].islower():
            yield pieces[first:last]
            first = last
    if pieces:
        yield pieces[first:]


@lru_cache(maxsize=1 << 18)
def _piece(text: str) -> Piece:
    try:
        tokens = () if _ADDRESS.search(text) else tokenize(f"{text} ")
    except TextError:  # it has no word, or one too long to be said
        tokens = ()
    words = tuple("-".join(normalize(token.text).lower().split()) for token in tokens)
    found = _STOP.search(text, tokens[-1].span[1] if tokens else len(text) - 1)
    stop = found[0] if found else ""
    if stop == "." and tokens:
        last = tokens[-1]
        if dotted := _DOTTED.fullmatch(last.text):
            words = (*words[:-1], f"{words[-1]}.")  # as dictionaries list "u.s."
        initial = len(last.text) == 1 and last.text.isupper() and last.text != "I"
        if initial or not last.pause or dotted:
            stop = ""
    return Piece(text, words, tuple(token.span for token in tokens), stop)
