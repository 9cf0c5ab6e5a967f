"""The N-best method gives no credit for a word that was not said, whatever the model."""

from dataclasses import replace

import numpy as np
import pytest

from elocute import Aligner, Scorer, _engine, demo
from elocute.audio import load
from elocute.lexicon import SpokenWord
from elocute.models.acoustic import assemble
from elocute.models.front_end import FrontEndSettings
from elocute.models.parameters import Mixtures, Parameters, Topology
from elocute.scoring.nbest.curves import SHIPPED, Scale, load_calibration
from elocute.scoring.nbest.follower import Follower
from elocute.training.acoustic import train
from toy_language import speak, write_corpus, write_dictionary

RATE = 16000
WORDS = demo.SAID.split()
OTHER = "Purple dogs shout loudly at frozen trucks near my garage"


@pytest.fixture(scope="module")
def scorer():
    return Scorer("nbest")


@pytest.fixture(scope="module")
def samples():
    return load(demo.AUDIO, None, RATE).samples


def omitted(result):
    missing = [word for word in result.words if word.status == "omitted"]
    assert {(word.score, word.level, word.start) for word in missing} <= {(0, 1, None)}
    return [result.words.index(word) for word in missing]


def test_a_skipped_word_is_omitted_and_counts_as_nothing(scorer):
    result = scorer.score(demo.AUDIO, " ".join([*WORDS[:4], "yesterday", *WORDS[4:]]))
    assert (result.status, omitted(result)) == ("ok", [4])
    assert result.scores.overall == pytest.approx(100 * len(WORDS) / (len(WORDS) + 1), abs=3)


@pytest.mark.parametrize("repeats", [1, 30])
def test_a_reader_who_stops_early_is_partial(scorer, repeats):
    result = scorer.score(demo.AUDIO, demo.SAID + f" {OTHER}" * repeats)
    assert (result.status, omitted(result)) == ("partial", list(range(10, 10 + 10 * repeats)))
    assert [word.status for word in result.words[:10]] == ["correct"] * 10


def test_the_reader_is_found_again_beyond_a_skipped_paragraph(scorer, samples):
    text = " ".join([demo.SAID, *[OTHER] * 6, demo.SAID])
    result = scorer.score(np.tile(samples, 2), text, sample_rate=RATE)
    assert set(range(10, 70)) <= set(omitted(result)) <= set(range(10, 73))


def test_a_reader_who_starts_again_gets_no_credit_for_the_rest(scorer, samples):
    text = " ".join([demo.SAID, OTHER])
    result = scorer.score(np.tile(samples, 2), text, sample_rate=RATE)
    assert omitted(result) == list(range(10, 20))
    assert sum(extra.end - extra.start for extra in result.insertions) > 2


@pytest.mark.parametrize("text", [OTHER, "elephant"])
def test_another_sentence_gets_no_credit(scorer, text):
    result = scorer.score(demo.AUDIO, text)
    assert result.scores is None or result.scores.overall < 30
    assert "correct" not in {word.status for word in result.words}


def test_speech_without_any_word_of_the_prompt_is_off_script(scorer, samples):
    result = scorer.score(samples[RATE // 2 : RATE], "internationalization", sample_rate=RATE)
    assert (result.status, result.scores, omitted(result)) == ("off_script", None, [0])


def test_speech_that_the_prompt_lacks_is_an_insertion(scorer):
    aligned = Aligner().align(demo.AUDIO, demo.SAID).words
    result = scorer.score(demo.AUDIO, " ".join(WORDS[:3] + WORDS[6:]))
    (extra,) = result.insertions
    assert (extra.start, extra.end) == pytest.approx((aligned[3].start, aligned[5].end), abs=0.15)
    assert {word.status for word in result.words} == {"correct"}


def test_a_mild_calibration_does_not_pass_another_word(tmp_path):
    shipped = load_calibration(SHIPPED)
    replace(shipped, scales=dict.fromkeys(shipped.scales, Scale(0, 100, 0))).save(tmp_path / "c")
    mild = Scorer("nbest", calibration=tmp_path / "c")
    word = mild.score(demo.AUDIO, demo.SAID.replace("kitchen", "football")).words[8]
    assert word.status != "correct"
    assert word.score < 50


def test_a_model_with_a_dozen_states_a_phone_is_followed():
    """Training stops at 8, but a Sphinx model may have more."""
    transitions = np.tile(np.eye(12, 13, dtype="f") + np.eye(12, 13, 1, "f"), (2, 1, 1)) / 2
    topology = Topology.monophones(("AA", "SIL"), (False, True), transitions)
    ones = np.ones((24, 1, 39))
    parameters = Parameters(
        FrontEndSettings(), topology, Mixtures.continuous(ones, ones, ones[..., 0])
    )
    follower = Follower(assemble(parameters, "long"), {"AA": 0, "SIL": 1})
    speech = np.repeat([False, True, False], 30)
    scores = np.repeat(np.where([speech, ~speech], 0, -20), 12, axis=0)
    graph = follower.graph([((SpokenWord("ah", (("AA",),)),),)])
    (take,) = follower.follow(graph, _engine.Frames(scores), speech).takes
    assert (take.start, take.end) == (30, 60)


@pytest.mark.parametrize("states", [2, 5])
def test_a_trained_model_of_another_language_does_the_same(tmp_path, states):
    write_corpus(tmp_path / "fit.jsonl", 20, seed=0)
    dictionary = write_dictionary(tmp_path / "words.dict")
    settings = {"tied_states": 0, "gaussians": 2, "states": states, "jobs": 1}
    train(tmp_path / "fit.jsonl", dictionary, tmp_path / "model", **settings)
    scorer = Scorer(model=tmp_path / "model")
    said = speak("masă șal lumă salam", np.random.default_rng(1))[0]
    for text, status, missing in (
        ("masă șal lumă salam", "ok", []),
        ("masă șal mișu lumă salam", "ok", [2]),
        ("masă șal lumă salam iș ui sumă", "partial", [4, 5, 6]),
    ):
        result = scorer.score(said, text, sample_rate=RATE)
        assert (result.status, omitted(result)) == (status, missing)
    other = scorer.score(said, "iș ui mișu iș", sample_rate=RATE)
    assert other.status == "off_script" or other.scores.overall < 30
