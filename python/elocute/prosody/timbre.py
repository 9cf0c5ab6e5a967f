"""Tell how alike two voices are: by an adapted Gaussian mixture, and by their vowels' formants."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.audio.recording import Samples
from elocute.cancellation import checkpoint
from elocute.models.front_end import FrontEndSettings
from elocute.prosody.syllables import Floats, Syllables
from elocute.prosody.tracks import CEILING
from elocute.recognition.speech import speech_mask

_SETTINGS = FrontEndSettings(
    filters=40, lowest=60, highest=7600, round_filters=False, cepstra=25, transform="dct",
    feature_type="1s_c",
)  # fmt: skip
_KEPT_MEAN = 0.5  # the long-term spectrum is partly the voice and partly the microphone
_RELEVANCE = 8.0  # frames that weigh as much as the background's own mean
_MOST_FRAMES = 12_000


class Mixture(NamedTuple):
    """Diagonal Gaussians over `voice_features`."""

    weights: Floats
    means: Floats  # [gaussians, features]
    variances: Floats

    def adapted(self, features: NDArray[np.float32]) -> "Mixture":
        """With the means moved towards one speaker's frames (maximum a posteriori, MAP)."""
        frames, precisions = features.T.astype(float), 1 / self.variances
        logs = frames @ (self.means * precisions).T - frames**2 @ precisions.T / 2
        logs += np.log(self.weights) + (np.log(precisions) - self.means**2 * precisions).sum(1) / 2
        shares = np.exp(logs - logs.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        counts = shares.sum(axis=0)[:, None] + _RELEVANCE
        return self._replace(means=(shares.T @ frames + _RELEVANCE * self.means) / counts)


class VoiceModel:
    """One speaker's mixture beside the background's. Immutable, so threads can share it."""

    def __init__(self, background: Mixture, features: NDArray[np.float32]) -> None:
        pair = background.adapted(features), background
        weights, means, variances = map(np.stack, zip(*pair, strict=True))
        self._both = _engine.MixtureModel(
            [len(features)], means, variances, weights[:, None], [0, 1]
        )

    def likelihood_ratio(self, features: NDArray[np.float32]) -> float:
        """The mean natural log of how much likelier the frames are from this speaker."""
        own, anyone = _engine.MixtureScorer(self._both, _engine.Frames(features)).score_all(2).array
        return float((own - anyone).mean())


def voice_features(samples: Samples) -> NDArray[np.float32]:
    """[features, frames]: the speech's cepstra, with no warp and without the level."""
    front_end, cosines = _front_end()
    seen = front_end.observe(samples, _engine.ObserveOptions())
    speech = np.flatnonzero(speech_mask(seen))
    cepstra = seen.features.array[:, speech[:: 1 + len(speech) // _MOST_FRAMES]]
    return np.asarray(cepstra + _KEPT_MEAN * (cosines @ seen.mean)[:, None], np.float32)[1:]


def vowel_formants(samples: Samples, syllables: Syllables) -> Floats:
    """[vowels, 4]: semitones above 1 Hz in each vowel's middle, or NaN where not measured."""
    hz, _ = _engine.track_formants(samples, CEILING)
    checkpoint()
    # Three frames, of which the median is safe from one frame's stray root.
    middles = syllables.bounds[:, ::3].sum(axis=1, keepdims=True) // 2 + np.arange(-1, 2)
    found = np.sort(hz[np.clip(middles, 0, len(hz) - 1)], axis=1)[:, 1].astype(float)
    found[(found == 0) | ~syllables.voiced[:, 1:2]] = np.nan
    return np.asarray(12 * np.log2(found))


def formant_distance(reference: Floats, learner: Floats, fewest: int) -> float | None:
    """Each formant's median distance over matching vowels, averaged. It needs `fewest` vowels."""
    apart = (row[np.isfinite(row)] for row in np.abs(learner - reference).T)
    medians = [np.median(row) for row in apart if len(row) >= fewest]
    return float(np.mean(medians)) if medians else None


@cache
def _front_end() -> tuple[_engine.FrontEnd, Floats]:
    return _SETTINGS.build(), _SETTINGS.cosines()
