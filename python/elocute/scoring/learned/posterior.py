"""Hu's scorer: a histogram of the expected phones' posteriors, and a small network on it."""

import numpy as np

from elocute import _engine
from elocute.files import StrPath
from elocute.logistic import sigmoid
from elocute.models import network
from elocute.recognition.listener import Listener
from elocute.scoring.learned import weights
from elocute.scoring.learned.evidence import Evidence, Floats
from elocute.scoring.learned.method import LearnedMethod
from elocute.scoring.learned.rater import ByLevel, Layers, Ratings


def histograms(evidence: Evidence) -> ByLevel:
    """Each bin's share of the frames, as [bins, items]."""
    words = np.add.reduceat(evidence.histograms, evidence.word_starts).T
    sentence = words.sum(axis=1, keepdims=True)
    return {"word": words / words.sum(axis=0), "sentence": sentence / sentence.sum()}


class HistogramRater:
    """A `Rater` with one hidden layer for words and one for sentences."""

    def __init__(self, layers: Layers) -> None:
        self.layers = layers
        self._networks = {name: network.build(stage) for name, stage in layers.items()}

    def hidden(self, evidence: Evidence) -> ByLevel:
        return {level: self._run(level, shares) for level, shares in histograms(evidence).items()}

    def rate(self, evidence: Evidence) -> Ratings:
        return {
            level: sigmoid(self._run(f"{level} head", units).ravel()).tolist()
            for level, units in self.hidden(evidence).items()
        }

    def _run(self, name: str, values: Floats) -> Floats:
        return self._networks[name].run(_engine.Frames(values)).array


class PosteriorMethod(LearnedMethod):
    """Follows the reader as the default method does, and differs only in the scores."""

    def __init__(self, listener: Listener, calibration: StrPath | None) -> None:
        super().__init__(listener, None)
        self.rater = weights.load(calibration, "posterior", HistogramRater)
