"""Fitting the N-best method to rated recordings."""

from dataclasses import replace

import numpy as np
import pytest

from elocute import Scorer, demo
from elocute.batch import Row
from elocute.errors import ManifestError, OptionError
from elocute.lexicon.competitors import Selection
from elocute.scoring.nbest.curves import Calibration, load_calibration
from elocute.scoring.nbest.rules import FUSIONS
from elocute.training.nbest import SELECTION, Example, calibrate, fit

FLAWLESS, LOST = [1, 1, 1, 1], [11, 0, 0, 0]
OTHER = "Purple dogs shout loudly at frozen trucks"


def rows(good=9, poor=3, count=5):
    marked = [(demo.SAID, good), (OTHER, poor)] * count
    return [Row(str(i), demo.AUDIO, t, {"accuracy": mark}) for i, (t, mark) in enumerate(marked)]


def example(measures, mark, count):
    return Example(np.array([measures] * count, float), np.full(count, mark, float), mark)


def test_curves_follow_bayes_rule_under_a_uniform_prior():
    good = [example(FLAWLESS, 10, 90_000), example(LOST, 10, 10_000)]
    poor = [example(FLAWLESS, 3, 4_000), example(LOST, 3, 6_000), example(LOST, np.nan, 50_000)]
    curves, scales = fit(good + poor)
    np.testing.assert_allclose(curves[1], curves[1] * [0, 1, 0, 0, 1])
    np.testing.assert_allclose(curves[1, :2, 4], [0.1 / 0.7, 0.9 / 1.3], atol=0.005)
    calibration = Calibration("model", SELECTION, None, curves, scales)
    for fusion in FUSIONS:
        assert calibration.grade(np.array([FLAWLESS, LOST]), fusion) == ([100, 30], [5, 2])
        assert 30 < scales[fusion].threshold <= 100


def test_sentence_marks_alone_set_the_scale(tmp_path):
    broken = Row("lost", tmp_path / "missing.wav", "hello", {"total": 5})
    report = calibrate([*rows(), broken], tmp_path / "own.npz", native_language="es", jobs=1)
    assert (report.recordings, list(report.failures)) == (10, ["lost"])
    assert report.chosen.sentence_r == pytest.approx(1)
    assert load_calibration(tmp_path / "own.npz").native_language == "es"
    scorer = Scorer("nbest", calibration=tmp_path / "own.npz")
    assert scorer.score(demo.AUDIO, demo.SAID).scores.overall == pytest.approx(90, abs=8)
    assert load_calibration(tmp_path / "own.npz").grade(np.array([LOST]), "mean")[0] == [30]


def test_a_sweep_saves_its_best_trial(tmp_path):
    selections = [Selection(0.1, 0.3, 1), Selection(0.6, 0.9, 5)]
    third = [replace(row, text=demo.PROMPT, fields={"accuracy": 7}) for row in rows(count=1)]
    report = calibrate(rows(count=4) + third, tmp_path / "own.npz", sweep=selections, jobs=1)
    assert [trial.selection for trial in report.trials] == selections
    assert report.chosen.sentence_r == max(trial.sentence_r for trial in report.trials)
    assert load_calibration(tmp_path / "own.npz").selection == report.chosen.selection


@pytest.mark.parametrize(
    ("given", "cause"), [(rows(count=2), "needs 10 .* has 4"), (rows(8, 9), "at one level")]
)
def test_marks_that_cannot_fit_curves_write_nothing(tmp_path, given, cause):
    with pytest.raises(ManifestError, match=cause):
        calibrate(given, tmp_path / "own.npz", jobs=1)
    assert not any(tmp_path.iterdir())


def test_a_missing_output_folder_is_refused_before_the_work(tmp_path):
    with pytest.raises(OptionError, match="cannot write"):
        calibrate(rows(), tmp_path / "nowhere" / "own.npz")
