"""Calibration moves the scores that were rated towards the user's marks, and no others."""

from dataclasses import replace

import numpy as np
import pytest

import elocute
from audio_files import encode
from elocute import demo
from elocute.audio import load
from elocute.batch import Row
from elocute.training.calibration import calibrate

SAMPLES = load(demo.AUDIO, None, 16000).samples
UNREAD = "Nobody told them about these yellow flowers growing near Scotland."


def rated(count=12, **marks):
    noises = np.random.default_rng(0).normal(0, 1e-4, (count, len(SAMPLES)))
    return [
        Row(str(i), encode(SAMPLES + noise), demo.SAID, marks) for i, noise in enumerate(noises)
    ]


def before_and_after(rows, path, method="learned"):
    counts = calibrate(rows, path, method=method).counts
    scorers = elocute.Scorer(method), elocute.Scorer(method, calibration=path)
    return counts, *(scorer.score(demo.AUDIO, demo.SAID) for scorer in scorers)


@pytest.mark.parametrize("method", ["learned", "posterior"])
def test_sentence_marks_alone_refit_that_score(tmp_path, method):
    counts, before, after = before_and_after(rated(total=6), tmp_path / "own.npz", method)
    assert counts == {"overall": 12}
    assert after.scores.overall == pytest.approx(60, abs=3)
    assert (after.scores.accuracy, after.words) == (before.scores.accuracy, before.words)


def test_word_marks_alone_refit_the_words(tmp_path):
    counts, before, after = before_and_after(
        rated(words=[{"accuracy": 8}] * 10), tmp_path / "own.npz"
    )
    assert counts == {"word": 120}
    assert [word.score for word in after.words] == pytest.approx([80] * 10, abs=5)
    assert after.scores == before.scores


def test_phone_marks_refit_the_phones(tmp_path):
    aligned = elocute.Aligner().align(demo.AUDIO, demo.SAID).words
    words = [
        {"phones": [p.phone for p in w.phones], "phones_accuracy": [1.5] * len(w.phones)}
        for w in aligned
    ]
    _, _, after = before_and_after(rated(words=words), tmp_path / "own.npz")
    assert np.mean([p.score for word in after.words for p in word.phones]) == pytest.approx(
        75, abs=3
    )


def test_a_bad_row_is_counted_and_left_out(tmp_path):
    rows = [*rated(fluency=7), Row("bad", b"", "hello", {"fluency": 1})]
    counts, failures = calibrate(rows, tmp_path / "own.npz")
    assert (counts, list(failures)) == ({"fluency": 12}, ["bad"])


def test_a_stricter_scale_flags_no_more_words(tmp_path):
    _, _, after = before_and_after(rated(words=[{"accuracy": 5}] * 10), tmp_path / "own.npz")
    assert {(word.status, word.score < 65) for word in after.words} == {("correct", True)}


def test_the_marks_of_unfinished_readings_do_not_lower_everyones_overall(tmp_path):
    halves = [
        replace(row, id=f"half {row.id}", text=f"{demo.SAID} {UNREAD}") for row in rated(total=4)
    ]
    _, _, after = before_and_after([*rated(total=9), *halves], tmp_path / "own.npz")
    assert after.scores.overall == pytest.approx(90, abs=3)


def test_too_few_marks_write_nothing(tmp_path):
    with pytest.raises(elocute.ManifestError, match="at least 10"):
        calibrate(rated(3, total=6), tmp_path / "own.npz")
    assert list(tmp_path.iterdir()) == []
