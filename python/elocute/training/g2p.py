"""Train a G2P model on a dictionary, and measure it on another."""

import argparse
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from elocute.errors import ElocuteError, ModelError, TextError
from elocute.lexicon.g2p import BOUNDARY, Graphone, Guesser
from elocute.models.dictionary import read_dictionary
from elocute.text.characters import fold_accents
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


def pronounce(guesser: Guesser, word: str) -> tuple[str, ...]:
    """Guess a lower-case word, if need be without the hyphens and accents that the model lacks."""
    for parts in [word], word.split("-"):
        with suppress(TextError):
            return sum(map(guesser.guess, filter(None, parts)), ())
    return guesser.guess(fold_accents(word).replace("-", ""))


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


def main(arguments: Sequence[str] | None = None) -> None:
    """Train without the held-out words, write the model, and print its errors on them."""
    parser = argparse.ArgumentParser(
        prog="python -m elocute.training.g2p", description=main.__doc__
    )
    parser.add_argument("dictionary", type=Path, help="a word and its phones on each line")
    parser.add_argument("output", type=Path, help="the model file to write")
    options = parser.parse_args(arguments)
    try:
        training, held_out = split(read_dictionary(options.dictionary))
        guesser = train(training)
        errors = evaluate(guesser, held_out)
        guesser.save(options.output)
    except ElocuteError as error:
        parser.error(str(error))
    except OSError as error:
        parser.error(f"cannot write {options.output}: {error.strerror}")
    print(
        f"{len(training)} words trained on, {len(held_out)} held out: "
        f"{errors.words:.1%} of words and {errors.phones:.1%} of phones wrong"
    )


if __name__ == "__main__":
    main()
