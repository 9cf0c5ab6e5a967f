"""Learn what the front end normalises towards: the corpus's typical voice and mean spectrum."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from elocute import _engine
from elocute.audio import Audio, load
from elocute.errors import AudioError
from elocute.models.front_end import FrontEndSettings
from elocute.models.parameters import Doubles, Floats, Mixtures, Parameters
from elocute.recognition.speech import speech_mask
from elocute.training.acoustic.estimation import doublings, reestimate, split
from elocute.training.acoustic.workers import Workers

_RECORDINGS, _FRAMES = 100, 200  # the sample, and the frames taken from each recording
_GAUSSIANS, _FRAMES_PER_GAUSSIAN, _ITERATIONS = 64, 200, 4
_ROUNDS = 2  # the second learns from warped speech, which makes the choice of a warp sharper


def learn_voices(parameters: Parameters, audio: Sequence[Audio], workers: Workers) -> Parameters:
    """Fill in `typical_speech` and `prior_mean`, if any of the sample can be heard.

    They stay fixed from here on, so training and decoding get the same features from a recording.
    """
    count = min(len(audio), _RECORDINGS)
    sample = [audio[i * len(audio) // count] for i in range(count)]
    for _ in range(_ROUNDS):
        listen = partial(_listen, parameters.settings, parameters.typical_speech)
        if heard := [found for found in workers.map(listen, sample) if found]:
            cepstra, means = zip(*heard, strict=True)
            parameters = replace(
                parameters,
                typical_speech=_fit(np.hstack(cepstra)),
                prior_mean=tuple(np.mean(means, axis=0).tolist()),
            )
    return parameters


def _listen(
    settings: FrontEndSettings, typical_speech: Mixtures | None, audio: Audio
) -> tuple[Doubles, Floats] | None:
    """Mean-free cepstra of some speech frames, as the warp is chosen on, and the mean spectrum."""
    try:
        samples = load(audio, None, settings.sample_rate).samples
    except AudioError:  # reported when the features are extracted
        return None
    options = _engine.ObserveOptions(typical_speech.build() if typical_speech else None)
    seen = settings.build().observe(samples, options)
    speech = np.flatnonzero(speech_mask(seen))
    if not len(speech):
        return None
    cepstra = settings.cosines() @ seen.log_energies.array[:, speech[:: len(speech) // _FRAMES + 1]]
    return cepstra - cepstra.mean(axis=1, keepdims=True), seen.mean


def _fit(cepstra: Doubles) -> Mixtures:
    features, each = _engine.Frames(cepstra), np.arange(cepstra.shape[1])
    shape = 1, 1, len(cepstra)
    mixture = Mixtures.continuous(np.zeros(shape), np.ones(shape), np.ones((1, 1)))
    for gaussians in doublings(min(_GAUSSIANS, len(each) // _FRAMES_PER_GAUSSIAN + 1)):
        mixture = split(mixture, gaussians)
        for _ in range(_ITERATIONS):
            statistics = _engine.MixtureStatistics(mixture.build())
            statistics.add(features, each, np.zeros_like(each), np.ones_like(each))
            mixture = reestimate(mixture, statistics.counts, statistics.moments)
    return mixture
