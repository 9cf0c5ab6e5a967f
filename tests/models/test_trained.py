"""Our own format gives back the model that was written, mapped, and refuses a damaged file."""

import mmap
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from elocute import Aligner, ModelError, demo
from elocute.models import store, trained
from elocute.models.loading import english_folder, load_model, load_parameters
from sphinx_files import random_mixtures, write_model


@pytest.fixture
def small(tmp_path_factory):
    return load_parameters(write_model(tmp_path_factory.mktemp("sphinx"), random_mixtures("tied")))


def test_the_default_model_aligns_alike_from_our_format(tmp_path):
    trained.write(tmp_path / trained.MODEL_FILE, load_parameters(), {})
    ours = Aligner(model=tmp_path, dictionary=english_folder() / "cmudict-en-us.dict")
    assert ours.align(demo.AUDIO, demo.SAID).words == Aligner().align(demo.AUDIO, demo.SAID).words


def test_arrays_are_aligned_views_that_outlive_the_file_being_replaced(small, tmp_path):
    path = tmp_path / trained.MODEL_FILE
    small = replace(small, projection=np.eye(39, dtype=np.float32), prior_mean=(1.5,) * 40)
    name = trained.write(path, small, {"note": 1})
    found = trained.read(path)
    other = replace(small, mixtures=replace(small.mixtures, means=small.mixtures.means + 1))
    assert trained.write(path, other, {"note": 1}) != name == found.name
    means = found.parameters.mixtures.means
    assert isinstance(means.base.base.obj, mmap.mmap)
    assert means.ctypes.data % 64 == 0
    assert_array_equal(means, small.mixtures.means)
    assert_array_equal(found.parameters.projection, small.projection)
    assert (found.parameters.settings, found.training) == (small.settings, {"note": 1})
    assert load_model(tmp_path).prior_mean == small.prior_mean


def test_a_cut_or_changed_file_is_refused(small, tmp_path):
    path = tmp_path / trained.MODEL_FILE
    trained.write(path, small, {})
    whole = path.read_bytes()
    for at in *range(20), *range(20, len(whole), len(whole) // 60):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            path.write_bytes(damaged)
            with pytest.raises(ModelError):
                trained.read(path)


def test_a_newer_version_asks_for_an_upgrade(small, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(store, "FORMAT_VERSION", 2)
        trained.write(tmp_path / trained.MODEL_FILE, small, {})
    with pytest.raises(ModelError, match="version 2: upgrade"):
        load_model(tmp_path)


@pytest.mark.parametrize("array", ["hmm_of_phone", "hmm_of_context", "senones", "matrix_of_hmm"])
def test_tables_that_point_outside_the_model_are_refused(small, tmp_path, array):
    topology = replace(small.topology, **{array: getattr(small.topology, array) + 1000})
    trained.write(tmp_path / trained.MODEL_FILE, replace(small, topology=topology), {})
    with pytest.raises(ModelError, match="cannot be used"):
        load_model(tmp_path)
