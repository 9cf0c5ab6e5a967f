"""Tell speech from silence and steady noise, by the front end's measure of energy."""

import numpy as np
from numpy.typing import NDArray

from elocute import _engine

FEWEST_SPEECH_FRAMES = 8  # a short vowel


def speech_mask(observation: _engine.Observation) -> NDArray[np.bool]:
    """Per frame, whether it is more likely speech than not."""
    return observation.speech > 0.5


def has_speech(observation: _engine.Observation) -> bool:
    """False for silence, for steady noise, and for a click."""
    return bool(np.count_nonzero(speech_mask(observation)) >= FEWEST_SPEECH_FRAMES)
