"""Hu's scorer: a histogram of the expected phones' posteriors, and a small network on it."""

import numpy as np

from elocute.files import StrPath
from elocute.recognition.listener import Listener
from elocute.scoring.learned import weights
from elocute.scoring.learned.evidence import Evidence
from elocute.scoring.learned.method import LearnedMethod
from elocute.scoring.learned.rater import ByLevel, Rater


def histograms(evidence: Evidence) -> ByLevel:
    """Each bin's share of the frames, as [bins, items]."""
    words = np.add.reduceat(evidence.histograms, evidence.word_starts, axis=1)
    sentence = words.sum(axis=1, keepdims=True)
    return {"word": words / words.sum(axis=0), "sentence": sentence / sentence.sum()}


class HistogramRater(Rater):
    """One hidden layer for words and one for sentences."""

    def hidden(self, evidence: Evidence) -> ByLevel:
        return {level: self._run(level, shares) for level, shares in histograms(evidence).items()}


class PosteriorMethod(LearnedMethod):
    """Follows the reader as the default method does, and differs only in the scores."""

    def __init__(self, listener: Listener, calibration: StrPath | None) -> None:
        super().__init__(listener, None)
        self.rater = weights.load(calibration, "posterior", HistogramRater)
