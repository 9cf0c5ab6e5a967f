"""A prompt whose text work is done: its words, and the graphs built on them."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias, TypeVar

from elocute.errors import TextError
from elocute.lexicon import Lexicon, Reading, SpokenWord
from elocute.text import tokenize

Phones: TypeAlias = Sequence[str | Sequence[str] | None]
Built = TypeVar("Built")

_KEPT_GRAPHS = 4


class Prompt:
    """What `prepare` returns. Pass it in place of the text, from any thread.

    `phones` has one entry per word: the only pronunciation to accept, or None to look it up.
    """

    def __init__(self, text: str, phones: Phones | None = None) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.phones = None if phones is None else _checked(phones, len(self.tokens))
        self._built: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Prompt, (self.text, self.phones)

    def __repr__(self) -> str:
        return (
            f"Prompt({self.text!r})"
            if self.phones is None
            else f"Prompt({self.text!r}, {self.phones!r})"
        )

    def readings(self, lexicon: Lexicon) -> list[tuple[Reading, ...]]:
        """Per word, every right way to read it."""
        return [
            lexicon.readings(token)
            if given is None
            else ((SpokenWord(token.text.lower(), (lexicon.parse(given),)),),)
            for token, given in zip(
                self.tokens, self.phones or [None] * len(self.tokens), strict=True
            )
        ]

    def built(self, owner: Hashable, build: Callable[["Prompt"], Built]) -> Built:
        """`build(self)`, kept for the next call by the same owner.

        Two threads may both build, which wastes a little time but gives the same thing.
        """
        found: Built | None = self._built.get(owner)
        if found is None:
            if len(self._built) >= _KEPT_GRAPHS:
                self._built.clear()
            found = self._built[owner] = build(self)
        return found


def _checked(phones: Phones, words: int) -> list[str | tuple[str, ...] | None]:
    if isinstance(phones, str) or not isinstance(phones, Sequence) or len(phones) != words:
        raise TextError(f"`phones` needs a list with one entry for each of the {words} words")
    for entry in phones:
        if not isinstance(entry, Sequence | None):
            raise TextError(f"an entry of `phones` must be a list, a string or None, not {entry!r}")
    return [entry if isinstance(entry, str | None) else tuple(entry) for entry in phones]


def as_prompt(text: str | Prompt, phones: Phones | None) -> Prompt:
    """A prepared prompt as it is, unless new phones come with it."""
    if isinstance(text, Prompt):
        return text if phones is None else Prompt(text.text, phones)
    return Prompt(text, phones)
