"""Forward-backward and its sums agree with the plain formulas."""

from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from elocute import _engine
from elocute.models.parameters import Mixtures, Topology

STAY = np.array([[0.3, 0.6], [0.5, 0.7], [0.8, 0.4]])  # [phones, states]; the last is silence
# A word with two pronunciations, and then an optional pause.
ARCS = [(0, 1, [0, 1], -0.5, -1), (0, 1, [1], -1.0, -1), (1, 2, [2], -2.0, -1), (1, 2, [], 0, -1)]
SENTENCES = {(0, 1): -0.5, (1,): -1.0, (0, 1, 2): -2.5, (1, 2): -3.0}


def graph():
    matrices = np.array([[[a, 1 - a, 0], [0, b, 1 - b]] for a, b in STAY], np.float32)
    hmms = Topology.monophones(("a", "b", "SIL"), (False, False, True), matrices).build()
    return _engine.Graph(hmms, ARCS, 2)


def every_path(scores):
    """Each sequence of senones, with its probability."""
    frames, stay = scores.shape[1], STAY.ravel()
    for phones, weight in SENTENCES.items():
        senones = [2 * phone + state for phone in phones for state in (0, 1)]
        for cuts in combinations(range(1, frames), len(senones) - 1):
            lengths = np.diff([0, *cuts, frames])
            path = np.repeat(senones, lengths)
            moves = np.prod(stay[senones] ** (lengths - 1) * (1 - stay[senones]))
            yield path, moves * np.exp(weight + scores[path, range(frames)].sum())


def run(scores, beam=300, max_active=1000):
    scorer = _engine.TableScorer(_engine.Frames(scores))
    return _engine.forward_backward(graph(), scorer, beam, max_active)


@pytest.mark.parametrize("frames", [2, 7, 17])
def test_posteriors_are_those_of_summing_every_path(rng, frames):
    scores = rng.normal(-5, 2, (6, frames))
    paths = list(every_path(scores))
    total = sum(probability for _, probability in paths)
    expected = {"weight": Counter(), "stay": Counter()}
    for path, probability in paths:
        for frame, (senone, following) in enumerate(pairwise([*path, None])):
            expected["weight"][senone, frame] += probability / total
            expected["stay"][senone, frame] += probability / total * (senone == following)

    log_likelihood, visits = run(scores)
    assert log_likelihood == pytest.approx(np.log(total), abs=1e-4)
    for name, cells in expected.items():
        difference = np.zeros(scores.shape)
        np.add.at(difference, (visits["senone"], visits["frame"]), visits[name])
        np.subtract.at(difference, tuple(zip(*cells, strict=True)), list(cells.values()))
        assert_allclose(difference, 0, atol=3e-3)


@pytest.mark.parametrize(("beam", "max_active"), [(0, 1000), (300, 1), (100, 1000)])
def test_pruning_and_extreme_scores_still_account_for_every_frame(rng, beam, max_active):
    log_likelihood, visits = run(rng.normal(-200, 150, (6, 500)), beam, max_active)
    assert np.isfinite(log_likelihood)
    assert_allclose(np.bincount(visits["frame"], visits["weight"]), np.ones(500), atol=0.01)


def test_too_few_frames_give_no_path():
    log_likelihood, visits = run(np.zeros((6, 1)))
    assert (log_likelihood, len(visits)) == (-np.inf, 0)


@pytest.mark.parametrize("codebooks", [[0, 1, 2], [0, 1, 0]])
def test_sums_follow_the_formula(instruction_set, rng, codebooks):
    widths, gaussians, count = (9, 2), 5, max(codebooks) + 1
    mixtures = Mixtures(
        widths,
        rng.normal(size=(count, gaussians * 11)),
        rng.uniform(1, 3, (count, gaussians * 11)),
        rng.uniform(0.1, 1, (3, 2, gaussians)),
        np.array(codebooks),
    )
    features = rng.normal(size=(11, 37))
    frames, senones, weights = (
        np.sort(rng.integers(37, size=90)),
        rng.integers(3, size=90),
        rng.random(90),
    )
    found = _engine.MixtureStatistics(mixtures.build())
    found.add(_engine.Frames(features), frames, senones, weights)

    counts, moments = np.zeros((3, 2, gaussians)), [np.zeros((count, 5, 2 * w)) for w in widths]
    means, variances = mixtures.streams(mixtures.means), mixtures.streams(mixtures.variances)
    for frame, senone, weight in zip(frames, senones, weights, strict=True):
        for i, x in enumerate(np.split(features[:, frame], [9])):
            mean, variance = means[i][codebooks[senone]], variances[i][codebooks[senone]]
            density = np.prod(np.exp(-((x - mean) ** 2) / variance / 2) / variance**0.5, axis=1)
            shares = density * mixtures.weights[senone, i]
            counts[senone, i] += (shares := weight * shares / shares.sum())
            moments[i][codebooks[senone]] += np.outer(shares, np.r_[x, x * x])
    assert_allclose(found.counts, counts, atol=1e-3)
    assert_allclose(found.moments, np.concatenate(moments, axis=2), atol=1e-3)
    for bad in ([37], [0], [1]), ([0], [3], [1]), ([1, 0], [0, 0], [1, 1]), ([0], [], [1]):
        with pytest.raises(ValueError, match="frame"):
            found.add(_engine.Frames(features), *bad)
