"""Count the substitutions, deletions and insertions that turn a reference into a hypothesis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from elocute.training.edits import fewest_edits


@dataclass(frozen=True)
class WordErrors:
    """Errors against a reference of `words` words. `sum(many, WordErrors())` pools them."""

    words: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def rate(self) -> float:
        """Errors per word of the reference, an empty one counting as one word. It may pass 1."""
        return self.errors / max(self.words, 1)

    def __add__(self, other: "WordErrors") -> "WordErrors":
        return WordErrors(
            self.words + other.words,
            self.substitutions + other.substitutions,
            self.deletions + other.deletions,
            self.insertions + other.insertions,
        )


def count_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> WordErrors:
    """The fewest edits; of equally few, those that leave most words right. Case matters.

    >>> count_errors("go on then".split(), "go in".split())
    WordErrors(words=3, substitutions=1, deletions=1, insertions=0)
    """
    numbers: dict[str, int] = {}
    first, second = (
        np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)
        for words in (reference, hypothesis)
    )
    edits, substitutions = fewest_edits(first, second)
    deletions = (edits - substitutions + len(reference) - len(hypothesis)) // 2
    return WordErrors(len(reference), substitutions, deletions, edits - substitutions - deletions)
