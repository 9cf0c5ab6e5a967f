"""`score` and `align` on many recordings."""

import re

import pytest
from distributed import LocalCluster

from cli.commands import json_lines, write_manifest
from elocute import Aligner
from elocute.demo import AUDIO, PROMPT


@pytest.fixture
def manifest(tmp_path):
    return write_manifest(tmp_path, [{}, {"id": "[b]bad\x1b[2J", "audio": "absent.wav"}, {}])


@pytest.mark.parametrize("command", [["align"], ["score", "--method", "nbest"]])
def test_a_bad_row_is_reported_and_the_rest_go_on(elocute, manifest, command):
    status, out, err = elocute(*command, "--manifest", manifest)
    assert status == 3
    rows = re.findall(r"^(\S+) +(ok|failed)", out, re.MULTILINE)
    assert rows == [("r0", "ok"), (r"[b]bad\x1b[2J", "failed"), ("r2", "ok")]
    assert err.startswith(r"[b]bad\x1b[2J: cannot open")
    assert err.endswith("3 recordings: 2 done, 1 failed\n")


def test_json_lines_hold_each_result_or_error_with_its_id(elocute, manifest):
    good, bad, _ = json_lines(elocute("align", "--manifest", manifest, "--json").out)
    assert good == {"id": "r0", **Aligner().align(AUDIO, PROMPT).to_dict()}
    assert list(bad) == ["id", "error"]


def test_an_output_is_resumed_but_only_with_the_same_settings(elocute, tmp_path):
    output = tmp_path / "out.jsonl"
    score = "score", "--method", "nbest", "--output", output, "--manifest"
    assert elocute(*score, write_manifest(tmp_path, [{}]))[:2] == (0, "")
    manifest = write_manifest(tmp_path, [{}, {}])
    assert "2 done (1 from an earlier run)" in elocute(*score, manifest).err
    for other in (*score, manifest, "--fusion", "max"), ("align", *score[3:], manifest):
        status, _, err = elocute(*other)
        assert status == 1
        assert "other settings" in err
    assert [line["id"] for line in json_lines(output.read_text())] == ["r0", "r1"]


@pytest.mark.parametrize("output", ["absent/out.jsonl", ".", "list.jsonl"])
def test_an_unusable_output_is_one_line_and_harms_nothing(elocute, manifest, output):
    before = manifest.read_bytes()
    status, _, err = elocute("align", "--manifest", manifest, "--output", manifest.parent / output)
    assert (status, err.count("\n"), manifest.read_bytes()) == (1, 1, before)


def test_kaldi_segments_are_aligned_from_their_own_start(elocute, tmp_path):
    kitchen = Aligner().align(AUDIO, PROMPT).words[8]
    (tmp_path / "wav.scp").write_text(f"take {AUDIO}")
    (tmp_path / "text").write_text("a we can see\nb the big man from our kitchen window")
    align = "align", "--manifest", tmp_path, "--output", tmp_path / "out.jsonl", "--json"
    for cut in 1.1, 1.2:  # the second run must not resume from the first
        (tmp_path / "segments").write_text(f"a take 0 {cut}\nb take {cut} -1")
        first, second = json_lines(elocute(*align).out)
        assert first["duration"] == cut
        assert second["words"][5]["start"] == pytest.approx(kitchen.start - cut, abs=0.04)


def test_a_dask_cluster_gives_the_same_lines(elocute, manifest):
    score = "score", "--method", "nbest", "--manifest", manifest, "--json"
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        remote = elocute(*score, "--scheduler", cluster.scheduler_address)
        assert any(record for record in cluster.scheduler.transition_log)
    assert remote[:2] == elocute(*score)[:2]
