"""The N-best method, through `Scorer`."""

import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from elocute import Aligner, Scorer, demo
from elocute.audio import load
from elocute.errors import ModelError, OptionError
from elocute.lexicon.competitors import Selection
from elocute.recognition.listener import Listener
from elocute.scoring.nbest.accent import Accent
from elocute.scoring.nbest.classes import ClassDecoder
from elocute.scoring.nbest.curves import SHIPPED, load_calibration
from elocute.scoring.nbest.rules import FUSIONS, SENTENCE_RULES
from elocute.text import tokenize
from sphinx_files import write_model

ONE_WRONG = demo.SAID.replace("kitchen", "football")


@pytest.fixture(scope="module")
def scorer():
    return Scorer("nbest")


@pytest.fixture(scope="module")
def samples():
    return load(demo.AUDIO, None, 16000).samples


def flagged(result):
    return [i for i, word in enumerate(result.words) if word.status != "correct"]


def test_a_right_reading_scores_high_and_leaves_the_rest_null(scorer):
    result = scorer.score(demo.AUDIO, demo.SAID)
    assert (result.status, result.level, flagged(result)) == ("ok", 5, [])
    scores = result.scores
    assert scores.overall == scores.accuracy >= 90
    assert scores.fluency is scores.prosody is scores.completeness is None
    aligned = Aligner().align(demo.AUDIO, demo.SAID)
    assert [word.phones for word in result.words] == [word.phones for word in aligned.words]


@pytest.mark.parametrize(("fusion", "rule"), list(product(FUSIONS, SENTENCE_RULES)))
def test_every_rule_flags_a_wrong_word_and_scores_the_sentence(fusion, rule):
    result = Scorer("nbest", fusion=fusion, sentence_rule=rule).score(demo.AUDIO, ONE_WRONG)
    scores = [word.score for word in result.words]
    assert flagged(result) == [8]
    assert min(scores) <= result.scores.overall <= max(scores)
    assert (result.scores.overall == scores[8]) == (rule == "min")


def test_a_passage_is_judged_piece_by_piece(scorer, samples):
    text = " ".join([demo.SAID, ONE_WRONG, demo.SAID, ONE_WRONG])
    assert flagged(scorer.score(np.tile(samples, 4), text, sample_rate=16000)) == [18, 38]


@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_and_steady_noise_are_no_speech(scorer, level):
    noise = level * np.random.default_rng(0).normal(size=32000)
    result = scorer.score(noise, "good morning", sample_rate=16000)
    assert (result.status, result.scores, result.level) == ("no_speech", None, None)
    assert [(word.status, word.score, word.start) for word in result.words] == [
        ("omitted", 0, None)
    ] * 2


def test_the_spanish_variant_joins_a_class_only_if_it_sounds_different():
    listener, selection = Listener(), Selection(0.8, 1.1, 3)
    plain, spanish = (
        ClassDecoder(listener, selection, Accent(listener.model, code)) for code in (None, "es")
    )
    nice, big = map(listener.lexicon.readings, tokenize("nice big"))
    assert list(spanish.rivals(nice)) == [*plain.rivals(nice), ("N", "IH", "S", "EH")]
    assert spanish.rivals(big) == plain.rivals(big)


def test_an_unpickled_scorer_gives_the_same_result():
    scorer = Scorer("nbest", native_language="es", fusion="majority", sentence_rule="min")
    copy = pickle.loads(pickle.dumps(scorer))
    assert copy.score(demo.AUDIO, ONE_WRONG) == scorer.score(demo.AUDIO, ONE_WRONG)


@pytest.mark.parametrize("option", ["fusion", "sentence_rule", "native_language"])
@pytest.mark.parametrize("value", ["median", "", ["mean"]])
def test_a_bad_option_is_named(option, value):
    with pytest.raises(OptionError, match=option):
        Scorer("nbest", **{option: value})


def test_another_model_scores_with_a_warning_but_refuses_a_foreign_calibration(tmp_path):
    model = write_model(tmp_path / "model")
    result = Scorer(model=model).score(demo.AUDIO, "abc ca a")
    assert (result.method, len(result.words)) == ("nbest", 3)
    assert "correct" not in {word.status for word in result.words}  # the model is random
    assert "uncalibrated" in result.warnings
    with pytest.raises(ModelError, match="fitted for the model 'en-us-1'"):
        Scorer(model=model, calibration=SHIPPED)


@pytest.mark.parametrize(
    "damage", [{"curves": np.ones((4, 11, 5))}, {"curves": np.ones(3)}, {"scales": {}}]
)
def test_a_damaged_calibration_is_refused(tmp_path, damage):
    replace(load_calibration(SHIPPED), **damage).save(tmp_path / "curves.npz")
    with pytest.raises(ModelError, match="damaged"):
        Scorer("nbest", calibration=tmp_path / "curves.npz")
