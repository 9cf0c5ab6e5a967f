"""The four confidence measures that an N-best list gives each word."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Measures: TypeAlias = NDArray[np.float64]  # [words, 4]: POS, REC, WDCM, LogWD

HYPOTHESES = 10
TARGET = 0  # the label of every right way to say a word
ACOUSTIC_SCALE = 0.03  # frames are not independent, so raw likelihoods are far too sure


def measure(hypotheses: Sequence[tuple[Sequence[int], float]]) -> Measures:
    """From label sequences, one label per word, with their log scores, best first.

    POS is the rank, from 1, of the first hypothesis that has the word in its place, and
    `HYPOTHESES + 1` if none has. REC is whether the best one has it. WDCM and LogWD are the
    shares of probability and of log score in those that have it.
    """
    labels, logs = zip(*hypotheses, strict=True)
    has_word = np.array(labels) == TARGET  # [hypotheses, words]
    scores = np.array(logs)
    probabilities = np.exp(ACOUSTIC_SCALE * (scores - scores[0]))
    sizes = np.abs(scores) + 1e-9  # a log density can have either sign
    return np.column_stack(
        [
            np.where(has_word.any(axis=0), has_word.argmax(axis=0), HYPOTHESES) + 1,
            has_word[0],
            probabilities @ has_word / probabilities.sum(),
            sizes @ has_word / sizes.sum(),
        ]
    )
