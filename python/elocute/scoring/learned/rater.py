"""The shape that both learned scorers share: hidden units per level, then a linear head."""

from collections.abc import Mapping
from typing import Literal, Protocol, TypeAlias

from elocute.models import network
from elocute.scoring.learned.evidence import Evidence, Floats

Layers: TypeAlias = Mapping[str, list[network.Layer]]
Level: TypeAlias = Literal["phone", "word", "sentence"]
ByLevel: TypeAlias = dict[Level, Floats]
Ratings: TypeAlias = dict[Level, list[float]]

# The rows of the sentence head. A rater may stop after the first two.
SENTENCE_OUTPUTS = ("overall", "accuracy", "fluency", "prosody", "off_script")


class Rater(Protocol):
    """Immutable, so threads can share it. Calibration refits only the heads."""

    layers: Layers

    def hidden(self, evidence: Evidence) -> ByLevel:
        """What each level's head reads, as [units, items]."""

    def rate(self, evidence: Evidence) -> Ratings:
        """Predicted ratings from 0 to 1: one for each phone, word and output of the sentence."""
