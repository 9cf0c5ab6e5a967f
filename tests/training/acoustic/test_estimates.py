"""Trees, splits and transforms recover what was planted in their sums."""

from itertools import product

import numpy as np
from numpy.testing import assert_allclose

from elocute.lexicon import SpokenWord
from elocute.models.front_end import FrontEndSettings
from elocute.models.parameters import Mixtures, Parameters, Topology
from elocute.training.acoustic import estimation, transforms, tying
from elocute.training.acoustic.statistics import MixtureSums

NAMES = "a", "b", "c", "d", "SIL"
PLAIN = Topology.monophones(
    NAMES, (False,) * 4 + (True,), estimation.transitions(np.full((5, 1), 0.5))
)


def sums_of(means, frames, variance=1):
    return frames * np.concatenate([np.ones_like(means[..., :1]), means, means**2 + variance], -1)


def test_contexts_cross_words_with_and_without_a_pause():
    words = [[(SpokenWord(text, (tuple(text),)),)] for text in ("abc", "d")]
    expected = [[0, 1, 0, 2], [1, 0, 4, 1], [2, 2, 1, 3], [2, 2, 1, 4], [3, 3, 2, 4], [3, 3, 4, 4]]
    assert tying.contexts_in([words], NAMES).tolist() == expected


def test_a_tree_finds_the_class_that_matters_and_serves_unheard_contexts():
    """b sounds like a, and d like c. The one effect of context is that a is raised after c or d."""
    contexts = np.array([(0, *three) for three in product(range(4), repeat=3)], np.int32)
    means = np.array([0.0, 1, 20, 21])[contexts[:, 1]]
    means += 3 * ((contexts[:, 1] == 0) & (contexts[:, 2] >= 2))
    sums = np.vstack([np.zeros((5, 3)), sums_of(means[:, None], 500)])[:, None]
    topology, mixtures = tying.tie(PLAIN, contexts, sums, tied_states=5)
    after = topology.senones[topology.hmm_of_context[2, 0, :4, 4], 0]  # at a word's end: unheard
    assert after[0] == after[1] != after[2] == after[3]
    assert_allclose(mixtures.means[after, 0], [0, 0, 3, 3], atol=0.02)
    assert topology.base_state.tolist() == [0, 1, 2, 3, 4, 0, 0, 1, 2, 3]


def test_splitting_keeps_the_mean_and_the_total_weight():
    rng = np.random.default_rng(0)
    before = Mixtures.continuous(
        rng.normal(size=(3, 2, 4)), np.ones((3, 2, 4)), np.array([[0.8, 0.2]] * 3)
    )
    after, each = estimation.split(before, 3), np.arange(3)
    assert_allclose(after.weights[:, 0], [[0.4, 0.2, 0.4]] * 3)
    assert_allclose(after.collapsed(each)[0], before.collapsed(each)[0], atol=1e-6)
    assert not np.allclose(after.means[:, :4], after.means[:, 8:])


def test_mllr_moves_unheard_gaussians_by_the_planted_map_and_map_moves_only_heard_ones():
    rng = np.random.default_rng(0)
    means = rng.normal(size=(5, 8, 3))
    mixtures = Mixtures.continuous(means, np.ones_like(means), np.full((5, 8), 1 / 8))
    moved = means @ (np.eye(3) + rng.normal(0, 0.3, (3, 3))) + [1, -2, 0.5]
    frames = np.array([1e6, 1e6, 1e6, 0, 1e6])[:, None, None]
    sums = sums_of(moved, frames, variance=2)
    sums = MixtureSums(sums[:, None, :, 0], sums[..., 1:], None)

    found = transforms.mllr(Parameters(FrontEndSettings(), PLAIN, mixtures), sums)
    assert_allclose(found.means, moved.reshape(5, -1), atol=0.01)
    assert_allclose(found.variances, 2, atol=0.01)
    found = transforms.maximum_a_posteriori(mixtures, sums)
    assert_allclose(found.means, np.where(frames, moved, means).reshape(5, -1), atol=0.01)
