"""Fit a prominence classifier to [features, words], and rank the features."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from elocute.extras import needing
from elocute.prosody.prominence import Perceptron, Tree
from elocute.prosody.syllables import Floats

with needing("train"):
    from imblearn.over_sampling import SMOTE, RandomOverSampler
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from sklearn.tree import DecisionTreeClassifier

_HIDDEN_UNITS = 12
_NEIGHBOURS = 5


def fit_tree(features: Floats, labels: NDArray[np.bool], balance: bool) -> Tree:
    """To balance, new words of the rarer class are made between its own (SMOTE)."""
    rows, rarer = features.T, int(np.bincount(labels).min())
    if balance:
        sampler = SMOTE(k_neighbors=min(_NEIGHBOURS, rarer - 1), random_state=0)
        rows, labels = sampler.fit_resample(rows, labels)
    learner = DecisionTreeClassifier(
        criterion="entropy", max_depth=8, min_samples_leaf=max(2, len(rows) // 100), random_state=0
    )
    tree = learner.fit(rows, labels).tree_
    leaf, own = tree.children_left < 0, np.arange(tree.node_count)
    left, right = (np.where(leaf, own, side) for side in (tree.children_left, tree.children_right))
    return Tree(np.where(leaf, 0, tree.feature), tree.threshold, left, right, tree.value[:, 0, 1])


def fit_perceptron(features: Floats, labels: NDArray[np.bool], balance: bool) -> Perceptron:
    """To balance, the rarer class's words are repeated."""
    rows = features.T
    if balance:
        rows, labels = RandomOverSampler(random_state=0).fit_resample(rows, labels)
    network = MLPClassifier(
        [_HIDDEN_UNITS], solver="lbfgs", alpha=len(rows) / 1000, max_iter=100, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(rows, labels)
    (hidden, output), (hidden_bias, bias) = network.coefs_, network.intercepts_
    return Perceptron(hidden.T, hidden_bias, output[:, 0], bias)


FITTERS: dict[str, Callable[..., Tree | Perceptron]] = {"tree": fit_tree, "mlp": fit_perceptron}


def information_gain(feature: Floats, labels: NDArray[np.bool]) -> float:
    """The bits that the best single threshold on the feature tells about the label."""
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(feature[:, None], labels)
    entropies = stump.tree_.impurity * stump.tree_.n_node_samples / len(labels)
    return float(entropies[0] - entropies[1:].sum()) if len(entropies) > 1 else 0.0
