"""Training beside sphinxtrain, training on three hours, adaptation, and the scores that follow."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from statistics import mean

import pytest

from elocute import Recognizer, Scorer
from elocute.batch import Row, read_manifest, run
from elocute.models.loading import english_folder
from elocute.training import agreement, nbest
from elocute.training.acoustic import adapt, train
from elocute.training.word_errors import WordErrors, count_errors
from sphinx_trainer import HOME, SphinxTrainer, as_wav

ENGLISH = english_folder() / "cmudict-en-us.dict"


def cpu_seconds():
    return sum(os.times()[:4])  # with those of finished child processes


def error_rate(rows, texts):
    pairs = zip(rows, texts, strict=True)
    found = (count_errors(row.text.lower().split(), text.lower().split()) for row, text in pairs)
    return sum(found, WordErrors()).rate


def recognition_errors(rows, **options):
    recognizer = Recognizer(**options)
    return error_rate(rows, run(lambda audio, _: recognizer.recognize(audio).text, rows))


def test_an4_beside_sphinxtrain(data, corpus, tmp_path, figure, one_core):
    if not HOME.exists():
        pytest.skip("needs Debian's sphinxtrain, sphinxbase-utils and pocketsphinx")
    dictionary, lm = data / "an4/an4.dic", data / "an4/an4.lm"
    lists = [list(as_wav(corpus(f"an4/{part}"), tmp_path / "wav")) for part in ("fit", "dev")]
    fit, dev = ([Row(r["id"], r["audio"], r["text"]) for r in rows] for rows in lists)
    peer = SphinxTrainer(tmp_path, *lists, dictionary, lm)

    began = cpu_seconds()
    peer.train()
    between = cpu_seconds()
    train(fit, dictionary, tmp_path / "model")
    seconds = figure("an4: CPU seconds to train", cpu_seconds() - between)
    peer_seconds = figure("an4: CPU seconds to train, sphinxtrain", between - began)

    heard = peer.recognize()
    errors = figure("an4: word errors", recognition_errors(dev, model=tmp_path / "model", lm=lm))
    assert errors <= figure(
        "an4: word errors, sphinxtrain", error_rate(dev, [heard[row.id] for row in dev])
    )
    assert seconds <= peer_seconds / 3


@pytest.fixture(scope="module")
def native(data, tmp_path_factory):
    """The model of the native readers, and the command's wall time and use of resources."""
    folder = tmp_path_factory.mktemp("native")
    options = "--manifest", data / "native/fit.jsonl", "--dictionary", ENGLISH, "--output", folder
    began = time.monotonic()
    with subprocess.Popen([sys.executable, "-m", "elocute", "train", *options, "--jobs=2"]) as job:
        _, status, usage = os.wait4(job.pid, 0)
    assert status == 0
    return folder, time.monotonic() - began, usage


def test_three_hours_train_on_a_small_machine(native, figure):
    _, seconds, usage = native
    figure("native: CPU seconds to train", usage.ru_utime + usage.ru_stime)
    assert figure("native: seconds to train on two threads", seconds) < 15 * 60
    assert figure("native: peak memory, MB", usage.ru_maxrss / 1024) < 2000


def test_tied_triphones_beat_monophones(native, data, tmp_path, figure):
    train(data / "native/fit.jsonl", ENGLISH, tmp_path, tied_states=0)
    rows = read_manifest(data / "native/dev.jsonl")[::10]
    tied = figure("native: word errors, triphones", recognition_errors(rows, model=native[0]))
    assert tied < figure(
        "native: word errors, monophones", recognition_errors(rows, model=tmp_path)
    )


@pytest.mark.parametrize("base", ["trained", "default"])
def test_adapting_to_a_speaker_cuts_word_errors(base, request, data, tmp_path, figure):
    """Each speaker's first 14 passages, about three minutes, and then the last 6."""
    model = request.getfixturevalue("native")[0] if base == "trained" else None
    speakers, cuts = defaultdict(list), []
    for row in read_manifest(data / "native/dev.jsonl"):
        speakers[row.fields["speaker"]].append(row)
    for name, rows in speakers.items():
        adapt(rows[:-6][:14], tmp_path / name, model=model)
        before, after = (recognition_errors(rows[-6:], model=m) for m in (model, tmp_path / name))
        figure(f"{base} model, speaker {name}: word errors", before)
        cuts.append(1 - figure(f"{base} model, speaker {name}: once adapted", after) / before)
    assert figure(f"{base} model: mean share of word errors that adapting cuts", mean(cuts)) >= 0.1


@pytest.mark.parametrize("kind", ["trained", "adapted"])
def test_scores_agree_with_raters(kind, request, data, tmp_path, figure):
    """The model of the native readers, or the default one adapted to the best of the learners."""
    fit, dev = (read_manifest(data / f"learners/{part}.jsonl") for part in ("fit", "dev"))
    model, calibration = tmp_path / "model", tmp_path / "calibration.npz"
    if kind == "trained":
        model = request.getfixturevalue("native")[0]
    else:
        adapt([row for row in fit if row.fields["accuracy"] >= 9], model)
    nbest.calibrate(fit[::4], calibration, model=model)
    for state, file in ("uncalibrated", None), ("calibrated", calibration):
        found = agreement.evaluate(Scorer(model=model, calibration=file), dev)
        figure(f"{kind} model, {state}: r of words", found.word.r)
        assert figure(f"{kind} model, {state}: r of sentence accuracy", found.accuracy.r) > 0.4
