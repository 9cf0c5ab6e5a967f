"""The shape that both learned scorers share: hidden units per level, then a linear head."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Literal, TypeAlias

import numpy as np

from elocute import _engine
from elocute.models import network
from elocute.scoring.learned.evidence import Evidence, Floats

Layers: TypeAlias = Mapping[str, list[network.Layer]]
Level: TypeAlias = Literal["phone", "word", "sentence"]
ByLevel: TypeAlias = dict[Level, Floats]

# The rows of the sentence head. A rater may stop after the first two.
SENTENCE_OUTPUTS = ("overall", "accuracy", "fluency", "prosody", "off_script")


class Rater(ABC):
    """Immutable, so threads can share it. Calibration refits only the heads."""

    def __init__(self, layers: Layers) -> None:
        self.layers = layers
        self._networks = {name: network.build(stage) for name, stage in layers.items()}

    @abstractmethod
    def hidden(self, evidence: Evidence) -> ByLevel:
        """What each level's head reads, as [units, items]."""

    def rate(self, evidence: Evidence) -> ByLevel:
        """Predicted ratings from 0 to 1, as [outputs, items]."""
        return {
            level: sigmoid(self._run(f"{level} head", units))
            for level, units in self.hidden(evidence).items()
        }

    def _run(self, name: str, values: Floats) -> Floats:
        return self._networks[name].run(_engine.Frames(values)).array


def sigmoid(logits: Floats) -> Floats:
    squashed: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return squashed
