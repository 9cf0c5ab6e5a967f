"""Every form of a Sphinx model folder reads as the model that was written into it."""

import os
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from elocute import ModelError, _engine
from elocute.bench.sphinx import sphinx_cepstra
from elocute.models.loading import english_folder, load_dictionary, load_model
from elocute.models.sphinx.definition import read_definition
from sphinx_files import (
    CODEBOOK_OF_SENONE,
    PHONES,
    SENONES,
    random_mixtures,
    text_definition,
    write_floats,
    write_model,
)

CEPSTRA = np.random.default_rng(0).normal(size=(13, 20))


def features(folder):
    return load_model(folder).front_end.features(_engine.Frames(CEPSTRA)).array


def c(offset):
    return CEPSTRA[:, np.clip(np.arange(20) + offset, 0, 19)]


STATIC, DELTA, LONG, DOUBLE = c(0), c(2) - c(-2), c(4) - c(-4), c(3) - c(-1) - c(1) + c(-3)
ENERGY = [STATIC[0], DELTA[0], DOUBLE[0]]


@pytest.mark.parametrize("kind", CODEBOOK_OF_SENONE)
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("binary", "bits"), [(False, None), (True, 8), (True, 4)])
def test_every_layout_and_encoding_scores_as_written(tmp_path, kind, order, binary, bits):
    mixtures = random_mixtures(kind, (13, 20, 6))
    settings = "-svspec 0-12/13-32/33-38"
    model = load_model(
        write_model(tmp_path, mixtures, settings=settings, binary=binary, order=order, bits=bits)
    )
    values = np.vstack([STATIC, DELTA, DOUBLE])
    scores = _engine.MixtureScorer(model.mixtures, _engine.Frames(values)).score_all(SENONES)
    assert_allclose(scores.array, mixtures.log_likelihoods(values), atol=1e-3)
    assert (model.phones, model.speech_phones, model.states) == (PHONES, PHONES[:-1], 3)
    assert model.base_state == [*range(12), *range(9)]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("bits", [None, 8, 4])
def test_pocketsphinx_accepts_the_files_that_these_tests_write(tmp_path, order, bits):
    folder = write_model(tmp_path, random_mixtures("semi"), order=order, bits=bits)
    assert sphinx_cepstra(np.arange(1000, dtype=np.int16), folder).shape == (5, 13)


def test_states_collapse_to_the_moments_of_their_mixtures(tmp_path):
    mixtures = random_mixtures("tied", (13, 26))
    model = load_model(write_model(tmp_path, mixtures, settings="-svspec 0-12/13-38"))
    weights, means = mixtures.weights[7, 1], mixtures.means[1][2]  # phone 2, state 1, stream 1
    mean = weights @ means
    variance = weights @ (mixtures.variances[1][2] + (means - mean) ** 2)
    assert_allclose(model.state_means[2, 1, 13:], mean, atol=1e-5)
    assert_allclose(model.state_variances[2, 1, 13:], variance, atol=1e-5)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize(
    ("words", "first_senones"),
    [
        (["A B C"], [12, 15, 18]),
        (["A B", "C"], [12, 15, 18]),  # the same contexts at other positions in their words
        (["C", "A B"], [6, 12, 3]),  # A borrows from after silence; the rest have no context
    ],
)
def test_phones_take_the_nearest_triphone_and_its_transitions(
    tmp_path, binary, words, first_senones
):
    model = load_model(write_model(tmp_path, binary=binary))
    arcs = [(i, i + 1, [*map(PHONES.index, word.split())], 0, -1) for i, word in enumerate(words)]
    senones = np.repeat(np.add.outer(first_senones, range(3)), 2)
    table = _engine.Frames(np.where(np.arange(SENONES)[:, None] == senones, 0, -99))
    graph, options = _engine.Graph(model.hmms, arcs, len(words)), _engine.SearchOptions(999, 99)
    ((_, score),) = _engine.search(graph, _engine.TableScorer(table), 0, 18, options)[1]
    assert score == pytest.approx(9 * np.log(3 / 4 * 1 / 4))


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ("-feat 1s_c", [STATIC]),
        ("-feat 1s_c_d", [STATIC, DELTA]),
        ("-feat 1s_c_d_dd", [STATIC, DELTA, DOUBLE]),
        ("-feat 1s_c_d_ld_dd", [STATIC, DELTA, LONG, DOUBLE]),
        ("-feat s2_4x", [STATIC[1:], DELTA[1:], LONG[1:], ENERGY, DOUBLE[1:]]),
        ("-feat s3_1x39", [STATIC[1:], DELTA[1:], ENERGY, DOUBLE[1:]]),
        ("-svspec 26-38,0,1-12", [DOUBLE, STATIC]),
    ],
)
def test_features_are_laid_out_as_the_settings_say(tmp_path, settings, rows):
    expected = np.vstack(rows)
    write_model(tmp_path, random_mixtures(widths=[len(expected)]), settings=settings)
    assert_allclose(features(tmp_path), expected, atol=1e-5)


@pytest.mark.parametrize("order", "<>")
def test_a_feature_transform_is_cut_to_the_models_dimension(tmp_path, order):
    matrix = np.random.default_rng(1).normal(size=(1, 39, 39))
    write_model(tmp_path, random_mixtures(widths=[29]))
    write_floats(tmp_path / "feature_transform", matrix, order)
    expected = matrix[0, :29] @ np.vstack([STATIC, DELTA, DOUBLE])
    assert_allclose(features(tmp_path), expected, atol=1e-4)


def test_gaussians_that_training_left_empty_get_the_mean_variance(tmp_path):
    mixtures = random_mixtures()
    mixtures.means[0][:, 0] = mixtures.variances[0][:, 0] = 0
    model = load_model(write_model(tmp_path, mixtures))
    mixtures.variances[0][:, 0] = 1e-4
    mixtures.variances[0][:, 0] = mixtures.variances[0].mean(axis=(0, 1))
    values = np.zeros((39, 1))
    scores = _engine.MixtureScorer(model.mixtures, _engine.Frames(values)).score_all(SENONES)
    assert_allclose(scores.array, mixtures.log_likelihoods(values), atol=1e-3)


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: b"# a title\n\n" + text.replace(b" ", b" \t").replace(b"\n", b" \n\n"),
        lambda text: text.rstrip(),
    ],
)
def test_a_text_definition_reads_the_same_however_it_was_saved(tmp_path, retype):
    expected = read_definition(write_model(tmp_path, binary=True) / "mdef")
    (tmp_path / "mdef").write_bytes(retype(text_definition()))
    found = read_definition(tmp_path / "mdef")
    for field, value in vars(expected).items():
        assert_array_equal(getattr(found, field), value)


def test_a_model_is_loaded_once_until_it_changes(tmp_path):
    first = load_model(write_model(tmp_path))
    assert load_model(os.path.relpath(tmp_path)) is first
    (tmp_path / "feat.params").write_text("-nfilt 30 -lifter 22")
    second = load_model(tmp_path)
    assert second.settings.filters == 30
    assert second.name != first.name


def test_a_copy_of_the_english_model_keeps_its_name(tmp_path):
    copy = shutil.copytree(english_folder() / "en-us", tmp_path / "copy")
    assert load_model(copy).name == load_model().name == "en-us-1"
    assert len(load_model().speech_phones) == 39


def test_a_model_brings_its_own_dictionary(tmp_path):
    assert load_dictionary(folder=write_model(tmp_path))["ca"] == (("C", "A"), ("C", "B"))
    (tmp_path / "other.dict").write_text("b B\n")
    with pytest.raises(ModelError, match="several dictionaries"):
        load_dictionary(folder=tmp_path)
