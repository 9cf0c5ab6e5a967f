"""The joint scorer weighs two floored log ratios, and spares the mixtures of phones ruled out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from elocute import _engine

# Four phones of two states: speech, speech, silence and garbage. Then four senones in context.
BASE = np.array([*range(8), 0, 3, 3, 4])
SILENCE, GARBAGE, FLOOR = [4, 5], [6, 7], -9


def joint(mixtures, network, base=BASE, **more):
    options = _engine.JointOptions(
        base_state=base.tolist(),
        states=2,
        silence=2,
        garbage=3,
        mixture_weight=0.3,
        network_weight=1.5,
        floor=FLOOR,
        garbage_penalty=0.7,
        **more,
    )
    tables = (_engine.TableScorer(_engine.Frames(table)) for table in (mixtures, network))
    return _engine.JointScorer(*tables, options)


def ratios(scores):
    return np.maximum(scores - scores[:8].max(axis=0), FLOOR)


def expected(mixture_ratios, network_ratios):
    scores = 0.3 * mixture_ratios + 1.5 * network_ratios[BASE]
    scores[GARBAGE] = 1.5 * np.delete(network_ratios, SILENCE, axis=0).max(axis=0) - 0.7
    return scores


@pytest.mark.parametrize("frames", [5, 16, 41])
def test_scores_are_the_weighted_ratios_to_each_frames_best(rng, frames):
    mixtures, network = rng.normal(-80, 6, (12, frames)), rng.uniform(0, 6, (8, frames))
    scorer = joint(mixtures, network)
    found = scorer.score_all(12).array
    assert_allclose(found, expected(ratios(mixtures), ratios(network)), atol=1e-4)
    assert_allclose(scorer.mixture_ratios.array, ratios(mixtures)[:8], atol=1e-4)


def test_the_network_stands_in_for_the_mixtures_only_in_wholly_silent_blocks(rng):
    mixtures, network = rng.normal(-80, 6, (12, 48)), rng.normal(0, 0.1, (8, 48))
    network[SILENCE, 16:47] += 5  # the third block's last frame is speech
    mixture_ratios = ratios(mixtures)
    mixture_ratios[:, 16:32] = ratios(network)[BASE, 16:32]
    found = joint(mixtures, network).score_all(12).array
    assert_allclose(found, expected(mixture_ratios, ratios(network)), atol=1e-4)


def test_the_network_stands_in_for_a_phone_that_it_rules_out_through_a_block(rng):
    mixtures, network = rng.normal(-80, 3, (12, 32)), rng.normal(0, 0.1, (8, 32))
    network[2:4, :31] -= 20
    mixtures[2:4, :16] = 0  # would be the best by far, if it were scored
    mixture_ratios = ratios(mixtures)
    others = mixtures[[0, 1, *SILENCE, *GARBAGE], :16].max(axis=0)
    mixture_ratios[:, :16] = np.maximum(mixtures[:, :16] - others, FLOOR)
    mixture_ratios[BASE // 2 == 1, :16] = FLOOR
    found = joint(mixtures, network).score_all(12).array
    assert_allclose(found, expected(mixture_ratios, ratios(network)), atol=1e-4)


@pytest.mark.parametrize("frames", [1, 17, 70])
def test_half_rate_scores_are_exact_on_even_frames_and_interpolated_between(rng, frames):
    shape = 2, 4 * 3  # codebooks, and Gaussians times features
    model = _engine.MixtureModel(
        [3], rng.normal(size=shape), np.ones(shape), np.full((3, 1, 4), 0.25), [0, 1, 1]
    )
    features = _engine.Frames(rng.normal(size=(3, frames)))
    even = _engine.MixtureScorer(model, features).score_all(3).array[:, ::2]
    found = _engine.HalfRateScorer(model, features).score_all(3).array
    assert_allclose(found[:, ::2], even, atol=1e-5)
    for t in range(1, frames - 1, 2):
        after = t // 2 if t % 32 == 31 else t // 2 + 1  # a block cannot see the next
        assert_allclose(found[:, t], (even[:, t // 2] + even[:, after]) / 2, atol=1e-5)


def test_the_background_phone_costs_the_same_in_every_frame(rng):
    mixtures, network = rng.normal(-80, 6, (12, 20)), rng.uniform(0, 6, (8, 20))
    wanted = expected(ratios(mixtures), ratios(network))
    wanted[BASE // 2 == 1] = -2.5
    found = joint(mixtures, network, background=1, background_penalty=2.5).score_all(12).array
    assert_allclose(found, wanted, atol=1e-4)


def test_scorers_that_do_not_match_are_refused():
    with pytest.raises(ValueError, match="different recordings"):
        joint(np.zeros((12, 5)), np.zeros((8, 6)))
    with pytest.raises(ValueError, match="do not match"):
        joint(np.zeros((12, 5)), np.zeros((8, 5)), BASE + 1)
