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


def scores(mixtures, features):
    model = _engine.MixtureModel(**arguments(mixtures))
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
