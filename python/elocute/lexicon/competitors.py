"""Find the dictionary's words that sound like a given word, by Kullback-Leibler (KL) distance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, islice, pairwise, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.cancellation import checkpoint
from elocute.errors import OptionError
from elocute.lexicon.competitors_search import PhoneTree, distance
from elocute.lexicon.lexicon import Reading
from elocute.lexicon.notation import model_phone
from elocute.models.acoustic import AcousticModel
from elocute.models.dictionary import Dictionary, Pronunciation

Costs: TypeAlias = NDArray[np.float32]  # [every phone, a word's phones]

MAX_COMPETITORS = 50
_LONGEST_STRETCH = 7  # phones; a dictionary has too few neighbours for anything longer
_WAYS_PER_READING = 64
_WIDENING = 1.25
_CACHED_WORDS = 4_096


@dataclass(frozen=True, slots=True)
class Selection:
    """Which words compete: up to `count`, evenly spread from `d_min` to `d_max` away."""

    d_min: float
    d_max: float
    count: int

    def __post_init__(self) -> None:
        if not 0 < self.d_min < self.d_max < math.inf:
            raise OptionError(f"need 0 < d_min < d_max, not {self.d_min} and {self.d_max}")
        if not (isinstance(self.count, int) and 1 <= self.count <= MAX_COMPETITORS):
            raise OptionError(f"count must be from 1 to {MAX_COMPETITORS}, not {self.count!r}")


def phone_distances(model: AcousticModel) -> NDArray[np.float32]:
    """Symmetric KL, summed over the states: [phones, phones].

    The unit is the median distance between two speech phones, so a range suits any model.
    """
    means, variances = (
        values.reshape(len(values), -1) for values in (model.state_means, model.state_variances)
    )
    one_way = np.array(
        [
            ((variance + (mean - means) ** 2) / variances - 1).sum(axis=1) / 2
            for mean, variance in zip(means, variances, strict=True)
        ]
    )
    table = one_way + one_way.T
    speech = [model.phone_index[phone] for phone in model.speech_phones]
    among = table[np.ix_(speech, speech)]
    unit = np.median(among[among > 0]) if among.any() else 1
    return np.asarray(table / unit, np.float32)


class WordIndex:
    """Every pronunciation of a dictionary, searchable by distance. Threads can share it.

    The distance from a word is the cheapest time warp over `phone_distances`, divided by the root
    of the word's length, so that one range suits short and long words.
    """

    def __init__(self, model: AcousticModel, dictionary: Dictionary) -> None:
        self._model = model
        self._table = phone_distances(model)
        phones = frozenset(model.speech_phones)

        @cache
        def code(symbol: str) -> str | None:
            phone = model_phone(symbol, phones)
            return phone and self._encode([phone])

        # Single phones give even a one-word dictionary something to compete with.
        strings = dict.fromkeys(self._encode([phone]) for phone in phones)
        for _, pronunciations in dictionary.items():
            for pronunciation in pronunciations:
                try:
                    strings["".join(map(code, pronunciation))] = None  # type: ignore[arg-type]
                except TypeError:  # it has a phone that the model lacks
                    continue
        self._tree = PhoneTree(sorted(strings))
        self._size = len(strings)
        self.competitors = lru_cache(_CACHED_WORDS)(self._competitors)

    def distance(self, readings: Sequence[Reading], phones: Pronunciation) -> float:
        """How far some phones are from the nearest right way to say a word."""
        string = self._encode(phones)
        return min(distance(self._costs(way), string) for way in self._ways(readings))

    def _competitors(
        self, readings: tuple[Reading, ...], selection: Selection
    ) -> tuple[Pronunciation, ...]:
        """Wrong ways to say a word. Where the range holds too few, it is widened.

        A long word or phrase is cut into stretches, and each competitor replaces one of them.
        """
        word, *others = self._ways(readings)
        right = [self._costs(way) for way in others]
        stretches = math.ceil(len(word) / _LONGEST_STRETCH)
        cuts = [len(word) * i // stretches for i in range(stretches + 1)]
        strings = []
        for i, (start, end) in enumerate(pairwise(cuts)):
            share = selection.count * (i + 1) // stretches - selection.count * i // stretches
            if share:
                strings += self._replace(word, slice(start, end), right, selection, share)
        names = self._model.phones
        return tuple(
            tuple(names[ord(code)] for code in string) for string in dict.fromkeys(strings)
        )

    def _replace(
        self, word: str, stretch: slice, right: Sequence[Costs], selection: Selection, count: int
    ) -> list[str]:
        """Copies of a word with neighbours in place of a stretch, none near another right way."""
        before, inside, after = word[: stretch.start], word[stretch], word[stretch.stop :]
        apart = selection.d_min * math.sqrt(len(inside) / len(word))
        limit = selection.d_max
        while True:
            checkpoint()
            nodes, distances = self._tree.within(self._costs(inside), limit)
            # Positive floats sort like their bits, several times as fast as a stable argsort.
            keys = distances.view(np.int32).astype(np.int64) << 32 | nodes
            ranked = np.sort(keys[distances >= selection.d_min]).astype(np.intc)
            found = []
            for i in range(count):
                for node in ranked[len(ranked) * i // count : len(ranked) * (i + 1) // count]:
                    string = before + self._tree.string(node) + after
                    if all(distance(costs, string) >= apart for costs in right):
                        found.append(string)
                        break
            if len(found) == count or len(nodes) == self._size:
                return found
            limit *= _WIDENING

    def _ways(self, readings: Sequence[Reading]) -> list[str]:
        return [
            self._encode(tuple(chain(*parts)))
            for reading in readings
            for parts in islice(product(*(p.pronunciations for p in reading)), _WAYS_PER_READING)
        ]

    def _encode(self, phones: Sequence[str]) -> str:
        index = self._model.phone_index
        return "".join([chr(index[phone]) for phone in phones])

    def _costs(self, word: str) -> Costs:
        return self._table.take(list(map(ord, word)), axis=1) / math.sqrt(len(word))


def word_index(model: AcousticModel, dictionary: Dictionary) -> WordIndex:
    """The index for this pair, built once per process."""
    return _word_index(_Sources(model, dictionary))


@dataclass(frozen=True, eq=False)
class _Sources:
    """A cache key by identity: a dictionary cannot be hashed, and is slow to compare."""

    model: AcousticModel
    dictionary: Dictionary

    def __hash__(self) -> int:
        return hash((self.model, id(self.dictionary)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Sources)
            and self.model is other.model
            and self.dictionary is other.dictionary
        )


@lru_cache(maxsize=4)
def _word_index(sources: _Sources) -> WordIndex:
    return WordIndex(sources.model, sources.dictionary)
