"""Hold a text as one array of word numbers."""

from array import array
from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.errors import TextError
from elocute.models.ngrams import END
from elocute.training.kneser_ney import BOUNDARY
from elocute.training.language.cleaning import read_sentences
from elocute.training.language.sources import Text

MAX_WORDS = 100_000_000


class Corpus(NamedTuple):
    """`stream` has the boundary, whose word is `</s>`, before, between and after sentences."""

    words: list[str]
    stream: NDArray[np.int32]


def read_corpus(text: Text, as_is: bool) -> Corpus:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    stream = array("i", [numbers[END]])
    for sentence in read_sentences(text, as_is):
        stream.extend(map(numbers.__getitem__, sentence))
        stream.append(BOUNDARY)
        if len(stream) > MAX_WORDS:
            raise TextError(f"the text is over the limit of {MAX_WORDS:,} words: use a part of it")
    if len(numbers) == 1:
        raise TextError("the text has no words")
    return Corpus(list(numbers), np.frombuffer(stream, np.int32))
