"""Two acoustic models in one graph."""

from dataclasses import replace

import numpy as np
import pytest

from elocute import _engine, demo
from elocute.audio import load
from elocute.errors import ModelError
from elocute.models.loading import load_model
from elocute.models.pair import ModelPair, second_phone
from elocute.recognition.graphs import WordGraph
from sphinx_files import random_mixtures, write_model

SAME = {phone: phone for phone in "ABC"}


@pytest.fixture(scope="module")
def samples():
    return load(demo.AUDIO, None, 16000).samples


def observe(model, samples):
    return model.front_end.observe(samples, _engine.ObserveOptions(model.typical_speech))


def table_scorer(table):
    return _engine.TableScorer(_engine.Frames(table))


def best_path(model, words, scorer):
    graph = WordGraph(model, len(words) + 1)
    for i, phones in enumerate(words):
        graph.add_pause(i)
        graph.add(i, i + 1, phones)
    path = graph.compile(len(words)).best_path(scorer, _engine.SearchOptions(1e4, 1000))
    return [segment.end for segment in path], sum(segment.score for segment in path)


def test_the_second_scores_keep_their_ratio_to_their_own_background():
    rng = np.random.default_rng(0)
    first, second = rng.normal(-150, 9, (7, 37)), rng.normal(40, 9, (5, 37))
    found = _engine.PairScorer(table_scorer(first), 4, table_scorer(second), 3).score_all(12).array
    ours, theirs = (np.logaddexp.reduce(t) - np.log(len(t)) for t in (first[:4], second[:3]))
    np.testing.assert_allclose(found, np.r_[first, second - theirs + ours], atol=1e-3)


@pytest.mark.parametrize(("frames", "plain"), [(9, 2), (8, 0), (8, 4)])
def test_scorers_that_do_not_match_are_refused(frames, plain):
    first, second = table_scorer(np.zeros((3, 8))), table_scorer(np.zeros((3, frames)))
    with pytest.raises(ValueError, match=r"different recordings|background"):
        _engine.PairScorer(first, 3, second, plain)


def test_a_model_paired_with_itself_aligns_alike_whichever_copy_says_a_word(samples):
    model = load_model()
    same = {phone: phone for phone in model.speech_phones}
    pair, seen = ModelPair(model, model, same, same), observe(model, samples)
    words = [word.split() for word in ("W IY", "K AE N", "S IY", "DH AH", "M UW N")]
    mixed = [list(map(second_phone, word)) if i % 2 else word for i, word in enumerate(words)]
    ends, score = best_path(model, words, _engine.MixtureScorer(model.mixtures, seen.features))
    paired = best_path(pair.graph_model, mixed, pair.scorer(samples, seen))
    assert paired == (ends, pytest.approx(score, abs=0.1))


@pytest.mark.parametrize(
    ("settings", "width"),
    [
        ("-samprate 8000 -upperf 3500", 39),
        ("-wlen 0.06", 39),
        ("-wlen 0.01 -nfft 512 -feat 1s_c_d", 26),
    ],
)
def test_the_second_model_hears_through_its_own_front_end(tmp_path, samples, settings, width):
    first = load_model(write_model(tmp_path / "first"))
    mixtures = random_mixtures(widths=(width,))
    second = load_model(write_model(tmp_path / "second", mixtures, settings=settings))
    senones = len(first.base_state)
    scorer = ModelPair(first, second, SAME, SAME).scorer(samples, observe(first, samples))
    found = scorer.score_all(2 * senones).array[senones:, :100]
    heard = observe(second, load(samples, 16000, second.settings.sample_rate).samples)
    own = mixtures.log_likelihoods(heard.features.array[:, :100])
    np.testing.assert_allclose(found - found[0], own - own[0], rtol=1e-3, atol=0.1)


def test_models_that_count_time_or_states_differently_are_refused(tmp_path):
    first = load_model(write_model(tmp_path / "first"))
    slow = load_model(write_model(tmp_path / "slow", settings="-frate 50"))
    with pytest.raises(ModelError, match=r"has 100 frames a second, and custom-\w+ has 50"):
        ModelPair(first, slow, SAME, SAME)
    longer = replace(first, state_means=np.zeros((4, 5, 39)))
    with pytest.raises(ModelError, match=r"has 3 states per phone, and custom-\w+ has 5"):
        ModelPair(first, longer, SAME, SAME)
