"""Stored models come back as saved, and anything else is refused."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from elocute import ModelError
from elocute.models import store

ARRAYS = {"weights": np.arange(6, dtype=np.float16).reshape(2, 3)}


@pytest.fixture
def path(tmp_path):
    store.save(tmp_path / "tiny.npz", "tiny", {"name": "é"}, ARRAYS)
    return tmp_path / "tiny.npz"


def test_settings_and_arrays_come_back(path):
    settings, arrays = store.load(path, "tiny")
    assert (settings, list(arrays)) == ({"name": "é"}, ["weights"])
    assert_array_equal(arrays["weights"], ARRAYS["weights"], strict=True)


def test_another_kind_or_a_newer_format_is_refused(path, monkeypatch):
    with pytest.raises(ModelError, match="holds 'tiny'"):
        store.load(path, "other")
    monkeypatch.setattr(store, "FORMAT_VERSION", 0)
    with pytest.raises(ModelError, match="upgrade"):
        store.load(path, "tiny")


def test_pickled_objects_are_refused(path):
    store.save(path, "tiny", {}, {"objects": np.array([{}], object)})
    with pytest.raises(ModelError, match="not an elocute file"):
        store.load(path, "tiny")


def test_a_file_cut_anywhere_is_refused(path):
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(ModelError, match=r"tiny\.npz"):
            store.load(path, "tiny")


def test_a_damaged_byte_is_refused_or_harmless(path):
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :])
        try:
            arrays = store.load(path, "tiny").arrays
        except ModelError:
            continue
        assert all((array == ARRAYS["weights"]).all() for array in arrays.values())
