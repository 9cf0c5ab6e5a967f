"""`elocute bench`, on as little audio as shows each part."""

import json

import numpy as np
import pytest

from audio_files import encode
from cli.commands import write_manifest
from elocute import demo
from elocute.bench import contests, kaldi, run
from elocute.bench.clips import SAMPLES
from elocute.bench.probe import Probe
from elocute.training.language import estimate, write_arpa


@pytest.fixture(autouse=True)
def _only_quick_peers(monkeypatch):
    monkeypatch.setattr(contests, "_importable", lambda module: module == "threadpoolctl")
    monkeypatch.setattr(kaldi, "installed", lambda _: False)


@pytest.fixture
def no_probes(monkeypatch):
    monkeypatch.setattr(run, "probe", lambda *_: Probe(None, None))


def standings(figures, task):
    return {standing["name"]: standing for standing in figures["tasks"][task]["standings"]}


def test_the_shipped_words_get_speed_memory_stages_accuracy_and_a_plot(elocute, tmp_path):
    words, output, plot = tmp_path / "list.txt", tmp_path / "out.json", tmp_path / "beams.svg"
    words.write_text("Garden\norange\nseven\nice cream\nzorblax\n")
    ran = elocute(
        "bench", "words", "--words", words, "--limit", 12, "--output", output, "--plot", plot
    )
    assert (ran.status, ran.err) == (0, "")
    assert "One word of 5 (3 recordings" in ran.out
    figures = json.loads(output.read_text())
    ours, theirs, _ = standings(figures, "words").values()
    for standing in ours, theirs:
        assert standing["accuracy"]["% word errors"] < 50
        assert 0 < standing["p50_ms"] <= standing["p99_ms"]
        assert standing["peak_mb"] > 20
    assert sum(ours["stages"].values()) == pytest.approx(1)
    assert all(ours["stages"][stage] > 0 for stage in ("Python", "front end", "mixtures", "search"))
    assert ours["stages"]["network"] == 0
    assert theirs["stages"] is None
    assert [point["beam"] for point in figures["tasks"]["words"]["sweep"]] == [*run.WIDTHS] * 3
    assert "pocketsphinx" in plot.read_text()


@pytest.mark.usefixtures("no_probes")
def test_a_manifest_runs_every_task_that_suits_it_and_names_its_bad_rows(elocute, tmp_path):
    write_arpa(estimate([demo.SAID.lower()[:-1], "the big moon"]), tmp_path / "small.arpa")
    rows = [{"text": demo.SAID}, {"audio": "missing.wav"}, {"text": "月"}]
    manifest = write_manifest(tmp_path, rows)
    ran = elocute("bench", "--manifest", manifest, "--lm", tmp_path / "small.arpa", "--json")
    figures = json.loads(ran.out)
    assert (ran.status, list(figures["failures"])) == (3, ["r1", "r2"])
    assert list(figures["tasks"]) == ["score", "transcribe", "mfcc", "mixtures"]
    reading = standings(figures, "score")
    assert reading["elocute score"]["accuracy"] == {"% words passed": 100}
    assert reading["elocute align"]["accuracy"]["% same word edges"] >= 80
    assert all(
        s["accuracy"]["% word errors"] <= 10 for s in standings(figures, "transcribe").values()
    )
    assert standings(figures, "mfcc")["elocute"]["accuracy"]["r with Sphinx's"] > 0.999
    assert standings(figures, "mixtures")["NumPy"]["accuracy"]["largest error"] < 1e-3
    assert "librosa" in figures["tasks"]["mfcc"]["not_installed"]


@pytest.mark.usefixtures("no_probes")
def test_marks_odd_words_and_a_recording_too_short_are_all_judged(elocute, tmp_path):
    (tmp_path / "click.wav").write_bytes(encode(np.zeros(200, np.int16)))
    rows = [{"text": "We can see the big $5 zorblax.", "total": 4}, {"text": demo.SAID, "total": 9}]
    manifest = write_manifest(tmp_path, [{"audio": "click.wav", "total": 0}, *rows])
    ran = elocute("bench", "score", "mfcc", "--manifest", manifest)
    assert ran.status == 0
    assert "r with raters" in ran.out
    assert "66.7% aligned" in ran.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mfcc", "--plot", "a.png"], "needs a task with a beam"),
        (["--plot", "a.gif"], "name it .png"),
        (["--output", "missing/a.json"], "cannot write"),
        (["score", "--lm", "a.arpa"], "--lm applies only to the task 'transcribe'"),
        (["words", "--words", "missing.txt"], "missing.txt"),
        (["words", "--limit", 1], "whose text is a single word"),
        (["--manifest", SAMPLES, "--output", SAMPLES], "one of the inputs"),
    ],
)
def test_a_mistake_is_refused_before_any_race(elocute, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    ran = elocute("bench", *arguments)
    assert (ran.status, ran.out) == (1, "")
    assert message in ran.err
