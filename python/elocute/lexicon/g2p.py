"""Guess a word's phones from its letters (G2P) with an n-gram over graphones."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from elocute.errors import ModelError, TextError
from elocute.files import StrPath
from elocute.lexicon.g2p_search import Search
from elocute.models import store
from elocute.text.characters import fold_accents

_KIND = "g2p"


class Graphone(NamedTuple):
    """One letter and the phones, perhaps none, that it stands for."""

    letter: str
    phones: tuple[str, ...]


BOUNDARY = Graphone("", ())


class Ngrams(NamedTuple):
    """A back-off n-gram as a trie: the root, then the nodes by depth, parent and graphone.

    Each array is [nodes]. Costs are negative log probabilities in tenths of a nat.
    """

    graphone: NDArray[np.uint16]
    children: NDArray[np.uint16]  # how many
    cost: NDArray[np.uint8]
    backoff: NDArray[np.uint8]


class Guesser:
    """An immutable G2P model for any alphabet and phone set.

    `graphones` is sorted, so `BOUNDARY` comes first. `ngrams` reads words from their end.
    """

    def __init__(self, graphones: Sequence[Graphone], ngrams: Ngrams) -> None:
        self._graphones = graphones
        self._ngrams = ngrams
        self._search = Search(ngrams, np.array([bool(g.phones) for g in graphones], np.uint8))
        self._spans: dict[str, tuple[int, int]] = {}
        for index, (letter, _) in enumerate(graphones):
            first, _ = self._spans.get(letter, (index, index))
            self._spans[letter] = first, index + 1

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read what `save` wrote."""
        settings, arrays = store.load(path, _KIND)
        try:
            pairs = settings["graphones"]
            return cls([Graphone(one, tuple(phones)) for one, phones in pairs], Ngrams(**arrays))
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{path} is a damaged G2P model: {error}") from error

    def save(self, path: StrPath) -> None:
        """Write the model atomically."""
        store.save(path, _KIND, {"graphones": self._graphones}, self._ngrams._asdict())

    @property
    def phones(self) -> frozenset[str]:
        """Every phone that a guess can have."""
        return frozenset(phone for graphone in self._graphones for phone in graphone.phones)

    def guess(self, word: str) -> tuple[str, ...]:
        """The likeliest phones of `word`: at least one, or `TextError`."""
        try:
            spans = [self._spans[letter] for letter in reversed(word)]
        except KeyError as error:
            raise TextError(f"cannot guess how to say {word!r}: unknown letter {error}") from None
        path = self._search.best(spans)
        if not path:
            raise TextError(f"cannot guess how to say {word!r}: it has no letter with a sound")
        return tuple(phone for index in reversed(path) for phone in self._graphones[index].phones)

    def pronounce(self, word: str) -> tuple[str, ...]:
        """`guess`, without those of the word's accents and hyphens that the model never saw."""
        known = "".join(one if one in self._spans else fold_accents(one) for one in word)
        parts = [known] if "-" in self._spans else [part for part in known.split("-") if part]
        return sum(map(self.guess, parts or [word]), ())


@cache
def english() -> Guesser:
    """The shipped model."""
    return Guesser.load(store.SHIPPED / "g2p-en-us.npz")


def guess(word: str) -> tuple[str, ...]:
    """ARPAbet phones, without stress, for an English word of lower-case a-z and apostrophes.

    >>> guess("splicking")
    ('S', 'P', 'L', 'IH', 'K', 'IH', 'NG')
    """
    return english().guess(word)
