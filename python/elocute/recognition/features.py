"""Mel-frequency cepstral coefficients (MFCC), as a model's own front end defines them."""

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.audio import Audio, load
from elocute.files import StrPath
from elocute.models.loading import load_model


def mfcc(
    audio: Audio,
    *,
    sample_rate: int | None = None,
    deltas: bool = False,
    remove_mean: bool = False,
    model: StrPath | None = None,
) -> NDArray[np.float32]:
    """Return [frames, cepstra], or with `deltas` the model's whole feature vector per frame.

    >>> mfcc(np.ones(16000, np.int16), sample_rate=16000, deltas=True).shape
    (99, 39)
    """
    acoustic = load_model(model)
    recording = load(audio, sample_rate, acoustic.settings.sample_rate)
    cepstra: _engine.Frames = acoustic.front_end.cepstra(recording.samples)
    if remove_mean:
        values = cepstra.array
        audible = values[0] >= 0  # like Sphinx, leave digital silence out of the mean
        values -= values.mean(axis=1, keepdims=True, where=audible | ~audible.any(), dtype=float)
    return np.ascontiguousarray(
        (acoustic.front_end.features(cepstra) if deltas else cepstra).array.T
    )
