"""Find the words of a prompt, each with its character span."""

import re
from itertools import islice
from typing import NamedTuple

from elocute.errors import TextError
from elocute.text.characters import kinds, normalize

MAX_CHARACTERS = 200_000
MAX_WORDS = 30_000
MAX_WORD_LENGTH = 100
_CONTEXT = 24  # characters: enough for the word on either side

# Matched against character kinds. The one loop that backtracks does so once per word.
_WORD = re.compile(
    r"""
    (?: (?: (?<![.-])[-+] )? (?: [$\#]-? )? (?: (?<![.,])\. )? 9   # a number keeps its signs
      | a )
    (?: [^ \nD]* [a9] )? m*+
    (?: (?<=9) z? [%$] | \+\+? | (?<!aa)(?<=a) \# )?               # 50%, C++, C#
    | (?<![^ \nD]) [&+$%] (?![^ \nD,.])                            # a sign that stands alone
    """,
    re.VERBOSE,
)
_PAUSE = re.compile(r"[.,D\n]| -|- ")
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "prof", "mt"})


class Token(NamedTuple):
    """One word of a prompt: `text == prompt[span[0]:span[1]]`."""

    text: str
    span: tuple[int, int]
    pause: bool  # punctuation or a line break after the word invites a pause
    before: str = ""  # the prompt's nearest characters, on which readings can depend
    after: str = ""


def tokenize(prompt: str) -> tuple[Token, ...]:
    """Split at spaces, dashes and emoji, and strip the punctuation around each word.

    >>> [token.text for token in tokenize("“Forty-seven”—that’s $5! 🎉")]
    ['Forty-seven', 'that’s', '$5']
    """
    if not isinstance(prompt, str):
        raise TextError(f"the prompt must be a str, not {type(prompt).__name__}")
    if len(prompt) > MAX_CHARACTERS:
        raise TextError(
            f"the prompt has {len(prompt):,} characters; the limit is {MAX_CHARACTERS:,}"
        )
    pattern = kinds(prompt)
    spans = [word.span() for word in islice(_WORD.finditer(pattern), MAX_WORDS + 1)]
    if not spans:
        raise TextError(f"the prompt has no words: {prompt[:40]!r}")
    if len(spans) > MAX_WORDS:
        raise TextError(f"the prompt has more than {MAX_WORDS:,} words, which is the limit")

    tokens = []
    for span, following in zip(spans, [*spans[1:], (len(prompt), 0)], strict=True):
        start, end = span
        text, gap = prompt[start:end], pattern[end : following[0]]
        if end - start > MAX_WORD_LENGTH:
            raise TextError(
                f"the word that starts {text[:30]!r} has {len(text):,} characters; "
                f"the limit is {MAX_WORD_LENGTH}"
            )
        pause = gap != " " and _invites_pause(text, gap)
        before = prompt[start - _CONTEXT if start > _CONTEXT else 0 : start]
        tokens.append(Token(text, span, pause, before, prompt[end : end + _CONTEXT]))
    return tuple(tokens)


def _invites_pause(word: str, gap: str) -> bool:
    if gap == ". " and normalize(word).lower() in _TITLES:
        return False
    return _PAUSE.search(gap) is not None
