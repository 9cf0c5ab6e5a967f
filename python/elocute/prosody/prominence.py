"""How much each word stands out, from the nine features of Escudero and others, and two more."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from elocute.errors import ModelError
from elocute.files import StrPath
from elocute.models import store
from elocute.models.loading import modification
from elocute.prosody.syllables import Floats, Indices, Syllables, frames_at, spelling
from elocute.prosody.tracks import Pitch
from elocute.results import Word

KIND, FILE = "prominence", "prominence-en-us.npz"
FEATURES = (
    "pitch range",
    "pitch max - mean",
    "pitch mean - min",
    "pitch mean - sentence mean",
    "energy range",
    "energy max - mean",
    "energy mean - min",
    "longest vowel",
    "energy mean - sentence mean",
    "word length",
    "function word",
)
_SPAN = 8.0  # semitones, towards which a squeak or an octave error is pressed
_UNKNOWN = 0.0, 0.0, 1e-3  # the norms of a phone that training never met
_PRIOR_WORDS = 30  # how many words the training speakers' average counts for beside a speaker's own


class Norms(NamedTuple):
    """What is usual in a language, in the units of `Sounds`."""

    # Per phone: its log duration, its energy, and how far to trust that energy.
    phones: Mapping[str, Sequence[float]]
    final: float  # what a pause adds to the log durations of the syllable before it
    pitch_slope: float  # from the start of a phrase to its end
    energy_slope: float
    function_words: Collection[str]


class Tree(NamedTuple):
    """A decision tree, as [nodes] arrays. A leaf is its own left and right."""

    feature: Indices
    threshold: Floats
    left: Indices
    right: Indices
    share: Floats

    def predict(self, features: Floats) -> Floats:
        columns = np.arange(features.shape[1])
        nodes = np.zeros_like(columns)
        for _ in self.feature:
            below = features[self.feature[nodes], columns] <= self.threshold[nodes]
            nodes, before = np.where(below, self.left[nodes], self.right[nodes]), nodes
            if (nodes == before).all():
                break
        return self.share[nodes]


class Perceptron(NamedTuple):
    """One layer of hidden units."""

    hidden_weights: Floats  # [units, features]
    hidden_bias: Floats
    weights: Floats  # [units]
    bias: Floats

    def predict(self, features: Floats) -> Floats:
        hidden = np.maximum(self.hidden_weights @ features + self.hidden_bias[:, None], 0)
        shares: Floats = 0.5 + 0.5 * np.tanh((self.weights @ hidden + self.bias) / 2)
        return shares


CLASSIFIERS: dict[str, type[Tree | Perceptron]] = {"tree": Tree, "mlp": Perceptron}


class ProminenceModel(NamedTuple):
    """Immutable, so threads can share it."""

    norms: Norms
    moments: Floats  # [2, features]: the mean and the variance over the training words
    classifier: Tree | Perceptron

    def rate(self, words: Sequence[Word], syllables: Syllables, track: Pitch) -> list[float | None]:
        """From 0 to 1, or None for a word that was not said."""
        features = standardise(word_features(words, syllables, track, self.norms), self.moments)
        shares = iter(self.classifier.predict(features).round(4).tolist())
        return [None if word.start is None else next(shares) for word in words]

    def save(self, path: StrPath) -> None:
        settings = {
            "classifier": "tree" if isinstance(self.classifier, Tree) else "mlp",
            "norms": self.norms._replace(
                function_words=sorted(self.norms.function_words)
            )._asdict(),
        }
        store.save(path, KIND, settings, {"moments": self.moments, **self.classifier._asdict()})


def word_features(
    words: Sequence[Word], syllables: Syllables, track: Pitch, norms: Norms
) -> Floats:
    """[features, words that were said], of which there must be one."""
    said = [number for number, word in enumerate(words) if word.start is not None]
    sounds, count = syllables.sounds, len(said)
    own = np.searchsorted(said, sounds.words)
    features = np.zeros((len(FEATURES), count))

    def means(owners: Indices, values: Floats, weights: Floats | None = None) -> Floats:
        sums = np.bincount(owners, values if weights is None else values * weights, count)
        return sums / np.maximum(np.bincount(owners, weights, count), 1e-9)

    # Pitch drifts down through any phrase, which makes no first word prominent.
    voiced = sounds.vowels[syllables.voiced.nonzero()[0]]
    heights = syllables.pitch[syllables.voiced] - norms.pitch_slope * sounds.progress[voiced]
    heights -= heights.sum() / max(len(heights), 1)
    heights, owners = _SPAN * np.tanh(heights / _SPAN), own[voiced]
    features[3] = means(owners, heights)
    heights -= features[3, owners]
    np.maximum.at(features[1], owners, heights)
    np.maximum.at(features[2], owners, -heights)

    # On a scale like that of sones, where a louder word also has a wider range.
    loudness = np.append(np.exp(0.07 * np.minimum(track.energy - syllables.level, 60)), 0)
    bounds = frames_at(np.array([(words[i].start, words[i].end) for i in said]), track).ravel()
    mean = np.add.reduceat(loudness, bounds)[::2] / np.maximum(bounds[1::2] - bounds[::2], 1)
    features[5] = np.maximum.reduceat(loudness, bounds)[::2] - mean
    features[6] = mean - np.minimum.reduceat(loudness, bounds)[::2]
    features[0], features[4] = features[1] + features[2], features[5] + features[6]

    usual = np.array([norms.phones.get(name, _UNKNOWN) for name in sounds.names]).reshape(-1, 3).T
    longer = sounds.log_durations - usual[0] - norms.final * sounds.final
    louder = sounds.energy - usual[1] - norms.energy_slope * sounds.progress
    features[7] = -1
    np.maximum.at(features[7], own[sounds.vowels], longer[sounds.vowels])
    features[8], features[9] = means(own, louder, usual[2]), means(own, longer)
    features[10] = [spelling(words[i]) in norms.function_words for i in said]
    return features


def standardise(features: Floats, moments: Floats) -> Floats:
    """One speaker's features as z-scores. Few words say little, so `moments` count as well."""
    total = features.shape[1] + _PRIOR_WORDS
    centred = features - moments[0, :, None]
    centred -= centred.sum(axis=1, keepdims=True) / total
    variance = ((centred * centred).sum(axis=1) + _PRIOR_WORDS * moments[1]) / total
    centred /= np.sqrt(variance[:, None] + 1e-9)
    centred[-1] = features[-1]  # a word's class does not depend on the speaker
    return centred


def load_prominence(path: StrPath | None = None) -> ProminenceModel:
    """A file from `elocute prominence`, or the shipped model, once per process."""
    file = store.SHIPPED / FILE if path is None else Path(path).resolve()
    return _load(file, modification(file))


@lru_cache(maxsize=8)
def _load(path: Path, _modification: object) -> ProminenceModel:
    settings, arrays = store.load(path, KIND)
    try:
        phones, *effects, listed = Norms(**settings["norms"])
        final, pitch_slope, energy_slope = map(float, effects)
        usual = {name: (float(a), float(b), float(c)) for name, (a, b, c) in phones.items()}
        norms = Norms(usual, final, pitch_slope, energy_slope, frozenset(listed))
        moments = arrays.pop("moments")
        model = ProminenceModel(norms, moments, CLASSIFIERS[settings["classifier"]](**arrays))
        trial = model.classifier.predict(standardise(np.eye(len(FEATURES)), moments))
        numbers: list[Any] = [trial, effects, [*usual.values()], *arrays.values()]
        if not all(np.isfinite(values).all() for values in numbers):
            raise ValueError("a weight is not finite")
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the prominence model in {path} is damaged: {error!r}") from error
    return model
