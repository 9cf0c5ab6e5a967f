"""Mixtures agree with the plain formula in every layout."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from elocute import _engine
from sphinx_files import CODEBOOK_OF_SENONE, SENONES, flat, random_mixtures


def arguments(mixtures):
    return {
        "stream_widths": [stream.shape[2] for stream in mixtures.means],
        "means": flat(mixtures.means),
        "variances": flat(mixtures.variances),
        "weights": mixtures.weights,
        "codebook_of_senone": mixtures.codebook_of_senone,
    }


def scores(mixtures, features, quantise=False):
    model = _engine.MixtureModel(**arguments(mixtures), quantise=quantise)
    return _engine.MixtureScorer(model, _engine.Frames(features)).score_all(SENONES).array


@pytest.mark.parametrize("kind", CODEBOOK_OF_SENONE)
@pytest.mark.parametrize(
    ("widths", "gaussians", "frames"),
    [((1,), 1, 1), ((39,), 7, 16), ((13, 13, 13), 32, 17), ((12, 24, 3, 12), 23, 50)],
)
def test_scores_match_the_formula(instruction_set, rng, kind, widths, gaussians, frames):
    mixtures = random_mixtures(kind, widths, gaussians)
    features = rng.normal(0, 1.5, (sum(widths), frames))
    assert_allclose(scores(mixtures, features), mixtures.log_likelihoods(features), atol=2e-4)


@pytest.mark.parametrize("kind", CODEBOOK_OF_SENONE)
@pytest.mark.parametrize(
    ("widths", "gaussians"), [((1,), 8), ((39,), 16), ((13, 13, 13), 33), ((12, 24, 3, 12), 23)]
)
def test_integers_match_the_formula(instruction_set, rng, kind, widths, gaussians):
    mixtures = random_mixtures(kind, widths, gaussians)
    features = rng.normal(0, 1.5, (sum(widths), 40))
    errors = np.abs(scores(mixtures, features, True) - mixtures.log_likelihoods(features))
    assert np.median(errors) < 5e-4
    assert errors.max() < 4e-3


def test_integers_do_not_mind_the_features_offsets_or_units(instruction_set, rng):
    mixtures, features = random_mixtures("tied", (39,), 16), rng.normal(size=(39, 20))
    units = 10 ** rng.uniform(-2, 2, 39)
    mixtures.means[0][:] = (mixtures.means[0] + 100) * units
    mixtures.variances[0][:] *= units**2
    features = (features + 100) * units[:, None]
    assert_allclose(scores(mixtures, features, True), mixtures.log_likelihoods(features), atol=2e-3)


def test_a_very_narrow_gaussian_is_not_quantised(instruction_set):
    mixtures = random_mixtures("tied", (39,), 16)
    mixtures.variances[0][0, 3] = 1e-3
    features = mixtures.means[0][0, 3, :, None]
    assert_allclose(scores(mixtures, features, True), mixtures.log_likelihoods(features), atol=0.02)


def test_a_frame_far_from_every_gaussian_does_not_underflow(instruction_set, rng):
    mixtures, features = random_mixtures("tied"), rng.normal(0, 300, (39, 20))
    assert_allclose(scores(mixtures, features), mixtures.log_likelihoods(features), rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("stream_widths", lambda _: [40, -1], "dimensions"),
        ("means", lambda means: means[1:], "same codebooks"),
        ("means", lambda means: means * np.nan, "out of range"),
        ("variances", lambda variances: 0 * variances, "out of range"),
        ("weights", lambda weights: weights[1:], "do not match"),
        ("weights", lambda weights: 0 * weights, "not positive"),
        ("codebook_of_senone", lambda codebooks: codebooks + 1, "missing codebook"),
        ("codebook_of_senone", lambda codebooks: codebooks - 1, "missing codebook"),
    ],
)
def test_inconsistent_parameters_are_refused(name, change, complaint):
    given = arguments(random_mixtures())
    with pytest.raises(ValueError, match=complaint):
        _engine.MixtureModel(**{**given, name: change(given[name])})


def test_features_of_another_dimension_are_refused():
    with pytest.raises(ValueError, match="dimension"):
        scores(random_mixtures(), np.zeros((38, 5)))
