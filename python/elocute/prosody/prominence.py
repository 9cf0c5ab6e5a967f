"""How much each word stands out, from the nine features of Escudero and others, and two more."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from elocute import _engine
from elocute.errors import ModelError
from elocute.files import StrPath
from elocute.models import store
from elocute.models.loading import modification
from elocute.prosody.syllables import Floats, Indices, Syllables, spelling
from elocute.results import Word

KIND, FILE = "prominence", "prominence-en-us.npz"
FEATURES = (  # in the order of engine/prosody/prominence.h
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
_UNKNOWN = 0.0, 0.0, 1e-3  # the norms of a phone that training never met


class Norms(NamedTuple):
    """What is usual in a language, in the units of `Syllables.sounds`."""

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
        return _engine.run_perceptron(features, *self)


CLASSIFIERS: dict[str, type[Tree | Perceptron]] = {"tree": Tree, "mlp": Perceptron}


class ProminenceModel(NamedTuple):
    """Immutable, so threads can share it."""

    norms: Norms
    moments: Floats  # [2, features]: the mean and the variance over the training words
    classifier: Tree | Perceptron

    def rate(self, words: Sequence[Word], syllables: Syllables) -> list[float | None]:
        """From 0 to 1, or None for a word that was not said."""
        features = _engine.standardise(word_features(words, syllables, self.norms), self.moments)
        shares = iter(self.classifier.predict(features).tolist())
        return [None if word.start is None else round(next(shares), 4) for word in words]

    def save(self, path: StrPath) -> None:
        settings = {
            "classifier": "tree" if isinstance(self.classifier, Tree) else "mlp",
            "norms": self.norms._replace(
                function_words=sorted(self.norms.function_words)
            )._asdict(),
        }
        store.save(path, KIND, settings, {"moments": self.moments, **self.classifier._asdict()})


def word_features(words: Sequence[Word], syllables: Syllables, norms: Norms) -> Floats:
    """[features, words that were said]."""
    said = [
        (number, word.start, word.end, spelling(word) in norms.function_words)
        for number, word in enumerate(words)
        if word.start is not None and word.end is not None
    ]
    usual = [norms.phones.get(name, _UNKNOWN) for name in syllables.names]
    return _engine.word_features(
        syllables, said, usual, norms.final, norms.pitch_slope, norms.energy_slope
    )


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
        trial = model.classifier.predict(_engine.standardise(np.eye(len(FEATURES)), moments))
        numbers: list[Any] = [trial, effects, [*usual.values()], *arrays.values()]
        if not all(np.isfinite(values).all() for values in numbers):
            raise ValueError("a weight is not finite")
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the prominence model in {path} is damaged: {error!r}") from error
    return model
