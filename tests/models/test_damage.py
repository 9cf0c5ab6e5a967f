"""A truncated or inconsistent model raises ModelError, and costs no more than its size."""

import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

from elocute import ModelError
from elocute.models.acoustic import read_acoustic_model
from elocute.models.loading import load_model
from sphinx_files import SENONES, random_mixtures, text_definition, write_floats, write_model

pytestmark = pytest.mark.filterwarnings("error")

FILES = [
    ("mdef", {}),
    ("mdef", {"binary": True}),
    ("means", {}),
    ("variances", {"order": ">"}),
    ("mixture_weights", {}),
    ("transition_matrices", {}),
    ("sendump", {"bits": 8}),
    ("sendump", {"bits": 4, "order": ">"}),
]
TRANSITIONS = np.tile(np.eye(3, 4) + np.eye(3, 4, 1), (4, 1, 1))


def smallest(folder, **form):
    mixtures = random_mixtures("semi", [2], 2)
    return write_model(folder, mixtures, settings="-feat 1s_c -ncep 2", **form)


def without_checksum(content):
    checked = b"chksum0 yes\n"
    return content.replace(checked, b"")[:-4] if checked in content else content


@pytest.mark.parametrize(("name", "form"), FILES, ids=str)
def test_a_file_that_is_cut_anywhere_or_too_long_or_missing_is_named(tmp_path, name, form):
    path = smallest(tmp_path, **form) / name
    whole = path.read_bytes()
    for content in [whole[:n] for n in range(len(whole.removesuffix(b"\n")))] + [whole + b"more"]:
        path.write_bytes(content)
        with pytest.raises(ModelError, match=name):
            read_acoustic_model(tmp_path, "cut")
    path.unlink()
    with pytest.raises(ModelError, match="cannot read"):
        load_model(tmp_path)


@pytest.mark.parametrize(("name", "form"), FILES[1:], ids=str)
def test_no_damaged_number_crashes_or_allocates_much(tmp_path, name, form):
    path = smallest(tmp_path, **form) / name
    whole = without_checksum(path.read_bytes())
    tracemalloc.start()
    try:
        for at in range(0, len(whole) - 1, 2):
            damage = [b"\x7f\x7f", b"\xff\xff", b"\0\0"][at % 3]
            path.write_bytes(whole[:at] + damage + whole[at + 2 :])
            with suppress(ModelError):
                read_acoustic_model(tmp_path, "damaged")
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("name", ["means", "variances", "mixture_weights", "transition_matrices"])
def test_one_flipped_bit_fails_the_checksum(tmp_path, name, order):
    path = write_model(tmp_path, order=order) / name
    content = bytearray(path.read_bytes())
    content[-7] ^= 1
    path.write_bytes(content)
    with pytest.raises(ModelError, match=f"{name}.*checksum"):
        load_model(tmp_path)


def test_a_file_need_not_have_a_checksum(tmp_path):
    expected = load_model(write_model(tmp_path)).state_means
    path = tmp_path / "means"
    path.write_bytes(without_checksum(path.read_bytes()))
    assert (load_model(tmp_path).state_means == expected).all()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("SIL", "PAU", "SIL among them"),
        ("3 n_tri", "4 n_tri", "counts do not match"),
        ("C - -", "B - -", "line 14"),
        ("21 n_tied_state", "20 n_tied_state", "senone beyond"),
        ("21 n_tied_state", "99999999999999999999 n_tied_state", "weights do not match"),
        ("B A C i", "B A D i", "line 14"),
        ("B A C i", "B A C ib", "line 14"),
        ("19 20 N", "19 N", "line 15"),
        ("19 20 N", "19 -1 N", "senone beyond"),
        ("19 20 N", "19 9999999999 N", "line 15"),
        ("n/a 2 18", "n/a 4 18", "missing transition matrix"),
        ("n/a 2 18", "n/a -1 18", "missing transition matrix"),
        (" N\n", " 0" * 200 + " N\n", "at most 32 states"),
    ],
)
def test_an_inconsistent_definition_is_refused(tmp_path, old, new, complaint):
    (write_model(tmp_path) / "mdef").write_text(text_definition().decode().replace(old, new))
    with pytest.raises(ModelError, match=complaint):
        load_model(tmp_path)


@pytest.mark.parametrize(
    ("name", "values", "complaint"),
    [
        ("means", np.ones((SENONES, 5, 39)), "differ in shape"),
        ("means", np.full((SENONES, 4, 39), np.nan), "not finite"),
        ("means", np.full((SENONES, 4, 39), 1e30), "overflow"),
        ("variances", -np.ones((SENONES, 4, 39)), "negative"),
        ("means variances", np.ones((2, 4, 39)), "2 codebooks"),
        ("means variances", np.ones((SENONES, 4, 38)), "39 features"),
        ("mixture_weights", np.ones((SENONES, 1, 5)), "weights do not match"),
        ("mixture_weights", -np.ones((SENONES, 1, 4)), "weights do not match"),
        ("transition_matrices", np.ones((4, 5, 6)), "phones of 3 states"),
        ("transition_matrices", TRANSITIONS[:3], "missing transition matrix"),
        ("transition_matrices", 0 * TRANSITIONS, "must loop"),
        ("transition_matrices", 1 + TRANSITIONS, "must loop"),
        ("feature_transform", np.ones((1, 39, 26)), "transform does not match"),
        ("feature_transform", np.ones((1, 20, 39)), "20 features"),
    ],
)
def test_parameters_that_contradict_the_rest_are_refused(tmp_path, name, values, complaint):
    write_model(tmp_path)
    for each in name.split():
        sizes = [len(values), 1, *values.shape[1:]] if each in ("means", "variances") else None
        write_floats(tmp_path / each, values, sizes=sizes)
    with pytest.raises(ModelError, match=complaint):
        load_model(tmp_path)


@pytest.mark.parametrize("bits", [8, 4])
def test_another_models_sendump_is_refused(tmp_path, bits):
    other = write_model(tmp_path / "other", random_mixtures(gaussians=8), bits=bits)
    (other / "sendump").rename(write_model(tmp_path) / "sendump")
    with pytest.raises(ModelError, match=r"sendump.*do not match"):
        load_model(tmp_path)


def test_what_is_not_a_model_folder_is_refused(tmp_path):
    with pytest.raises(ModelError, match="no model folder"):
        load_model(tmp_path / "absent")
    with pytest.raises(ModelError, match="mdef"):
        load_model(tmp_path)
