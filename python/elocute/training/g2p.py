"""Train a G2P model on a dictionary, and measure it on another."""

import runpy
import sys
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from elocute.errors import ModelError, TextError
from elocute.lexicon.g2p import BOUNDARY, Graphone, Guesser
from elocute.training import g2p_alignment, g2p_ngrams
from elocute.training.word_errors import count_errors

Pronunciations: TypeAlias = Mapping[str, Sequence[tuple[str, ...]]]

_SLICES = 20
_MAX_GRAPHONES = 65_535  # they are stored in 16 bits


class ErrorRates(NamedTuple):
    """Shares of words that match none of their pronunciations, and of edits to the nearest one."""

    words: float
    phones: float


def split(dictionary: Pronunciations) -> tuple[Pronunciations, Pronunciations]:
    """The words to train on, and the one in twenty that a hash of the spelling holds out."""
    held_out = {w: dictionary[w] for w in dictionary if zlib.crc32(w.encode()) % _SLICES == 0}
    return {w: dictionary[w] for w in dictionary if w not in held_out}, held_out


def train(dictionary: Pronunciations) -> Guesser:
    """Learn from every pronunciation. Each character of a word is a letter."""
    aligned = g2p_alignment.align(
        (w, phones) for w in sorted(dictionary) for phones in dictionary[w]
    )
    if not aligned:
        raise ModelError(
            f"the dictionary has no word to learn from: one of up to {g2p_alignment.MAX_LETTERS} "
            f"letters, with up to {g2p_alignment.MAX_PHONES_PER_LETTER} phones per letter"
        )
    return train_aligned(aligned)


def train_aligned(aligned: Sequence[Sequence[Graphone]]) -> Guesser:
    """Learn from words whose phones are already shared out among their letters."""
    graphones = sorted({BOUNDARY}.union(*aligned))
    if len(graphones) > _MAX_GRAPHONES:
        raise ModelError(f"the dictionary pairs letters with phones in over {_MAX_GRAPHONES} ways")
    number = {graphone: index for index, graphone in enumerate(graphones)}
    words = [[number[graphone] for graphone in reversed(word)] for word in aligned]
    return Guesser(graphones, g2p_ngrams.estimate(words))


def evaluate(guesser: Guesser, dictionary: Pronunciations) -> ErrorRates:
    """Measure the guesses against a dictionary. A word that is refused has all its phones wrong."""
    if not dictionary:
        raise ModelError("there are no words to measure on: the dictionary is too small")
    wrong = edits = phones = 0
    for word, pronunciations in dictionary.items():
        try:
            guessed = guesser.guess(word)
        except TextError:
            guessed = ()
        distance, length = min((count_errors(p, guessed).errors, len(p)) for p in pronunciations)
        wrong += distance > 0
        edits += distance
        phones += length
    return ErrorRates(wrong / len(dictionary), edits / phones)


if __name__ == "__main__":  # with DICTIONARY OUTPUT, another name for this command:
    outputs = [f"--output={path}" for path in sys.argv[2:]]
    sys.argv[1:] = ["g2p", "train", "--hold-out", *sys.argv[1:2], *outputs]
    runpy.run_module("elocute", run_name="__main__")
