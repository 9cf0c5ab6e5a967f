"""`evaluate` and `calibrate`."""

import json

import pytest

from cli.commands import write_manifest
from elocute.demo import AUDIO, PROMPT, SAID

WORSE = "We can see the red moon from your garden window."


@pytest.fixture
def rated(tmp_path):
    rows = [{"text": SAID, "accuracy": 6}, {"text": WORSE, "accuracy": 2}]
    return write_manifest(tmp_path, rows * 5)


def test_scores_that_rank_two_readings_as_the_raters_do_agree_fully(elocute, rated):
    evaluate = "evaluate", "--manifest", rated, "--method", "nbest"
    status, out, _ = elocute(*evaluate, "--json")
    assert status == 0
    assert json.loads(out)["accuracy"] == {"r": pytest.approx(1), "count": 10}
    assert elocute(*evaluate).out.split()[-5:] == [
        "accuracy",
        "sentence",
        "accuracy",
        "1.000",
        "10",
    ]


def test_evaluation_names_the_rows_that_failed(elocute, tmp_path):
    manifest = write_manifest(tmp_path, [{"accuracy": 9}, {"accuracy": 3, "audio": "absent"}])
    status, _, err = elocute("evaluate", "--manifest", manifest, "--method", "nbest")
    assert status == 3
    assert err.startswith("r1: cannot open")


@pytest.mark.parametrize("method", [[], ["--method", "posterior"], ["--method", "nbest"]])
def test_strict_raters_make_the_scores_stricter(elocute, rated, tmp_path, method):
    output = tmp_path / "strict.npz"
    assert elocute("calibrate", "--manifest", rated, "--output", output, *method).status == 0
    score = "score", AUDIO, WORSE, "--json", *method
    shipped, strict = (
        json.loads(elocute(*score, *extra).out)["scores"]["accuracy"]
        for extra in ([], ["--calibration", output])
    )
    assert strict < shipped


def test_a_sweep_lists_its_trials_and_saves_one(elocute, rated, tmp_path):
    calibrate = "calibrate", "--manifest", rated, "--output", tmp_path / "c.npz"
    out = elocute(*calibrate, "--method", "nbest", "--sweep").out
    assert out.count("1.000") > 1
    assert out.count("yes") == 1


@pytest.mark.parametrize("output", ["absent/c.npz", ".", "list.jsonl"])
def test_calibration_refuses_an_unusable_output(elocute, rated, output):
    status, _, err = elocute("calibrate", "--manifest", rated, "--output", rated.parent / output)
    assert (status, err.count("\n")) == (1, 1)
    assert rated.read_text().startswith("{")


def test_a_manifest_without_marks_is_refused(elocute, tmp_path):
    manifest = write_manifest(tmp_path, [{"text": PROMPT}])
    status, _, err = elocute("evaluate", "--manifest", manifest, "--method", "nbest")
    assert status == 1
    assert "no row is rated" in err
