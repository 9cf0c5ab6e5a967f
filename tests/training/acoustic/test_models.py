"""What training gives works in every decoder, and adapts."""

from itertools import pairwise

import numpy as np
import pytest

from elocute import Aligner, OptionError, Recognizer, Scorer, demo
from elocute.batch import Row, read_manifest
from elocute.models.loading import load_model, load_parameters
from elocute.training import nbest
from elocute.training.acoustic import adapt, train
from toy_language import PHONES, WORDS, speak, word_errors, write_corpus, write_manifest

ACCENT = 1.35, 0.78
# Words of about the same length, so that only the wrong word is out of place.
_PAIRS = {"masă": "lași", "sală": "sumă", "șal": "mișu", "iș": "ui", "lumă": "salam"}
MISREAD = _PAIRS | {b: a for a, b in _PAIRS.items()}


def any_words(model):
    return Recognizer(words=WORDS.split(), loop="words", model=model, beam=300)


def boundary_errors(model, rows):
    aligner, errors = Aligner(model=model), []
    for row in rows:
        phones = [p for word in aligner.align(row["audio"], row["text"]).words for p in word.phones]
        errors += [p.start - true["start"] for p, true in zip(phones, row["phones"], strict=True)]
    return np.abs(errors)


def test_a_model_from_nothing_recognises_and_aligns_new_recordings(toy):
    assert word_errors(any_words(toy.model), toy.dev) <= 0.03
    assert np.mean(boundary_errors(toy.model, toy.dev) < 0.045) > 0.9
    assert sorted(path.name for path in toy.model.iterdir()) == ["acoustic.bin", "dictionary.dict"]


def test_the_likelihood_rises_with_each_pass_and_with_each_stage(toy):
    passes = toy.report.passes
    for one, following in pairwise(passes):
        if (one.senones, one.gaussians) == (following.senones, following.gaussians):
            assert following.log_likelihood > one.log_likelihood - 0.1  # the priors may cost
    ends = {done.stage: done.log_likelihood for done in passes}
    assert passes[0].log_likelihood < ends["monophones"] < ends["triphones"]
    assert [(done.number, done.passes) for done in passes][-1] == (len(passes), len(passes))


def test_the_model_keeps_what_the_decoders_need(toy):
    model = load_model(toy.model)
    assert (model.name, set(model.speech_phones)) == (toy.report.model, set(PHONES))
    assert len(model.base_state) == 3 * (len(PHONES) + 1) + 50
    assert len(model.prior_mean) == model.settings.filters
    assert min(model.phone_reliabilities[: len(PHONES)]) > 0.5
    assert len(model.phone_likelihoods) == len(model.phones)


@pytest.mark.parametrize("selection", [None, "ph1 | ph2"])
def test_three_step_search_uses_the_stored_phones(toy, selection):
    recognizer = Recognizer(
        words=WORDS.split(), search="three-step", selection=selection, model=toy.model
    )
    samples = speak("salam", np.random.default_rng(0))[0]
    assert recognizer.recognize(samples, sample_rate=16000).text == "salam"


def test_scores_say_that_they_are_uncalibrated_tell_wrong_words_and_can_be_refitted(toy, tmp_path):
    rated = []
    for row in toy.dev:
        words = row["text"].split()
        wrong = [*words[:-1], MISREAD[words[-1]]]
        marks = [{"text": word, "accuracy": 10 if i < 3 else 2} for i, word in enumerate(wrong)]
        rated.append({**row, "text": " ".join(wrong), "words": marks})
    rows = read_manifest(write_manifest(tmp_path / "rated.jsonl", rated))
    nbest.calibrate(rows, tmp_path / "marks.npz", model=toy.model)
    for calibration in None, tmp_path / "marks.npz":
        scorer = Scorer(model=toy.model, calibration=calibration)
        results = [scorer.score(row.audio, row.text) for row in rows]
        assert ("uncalibrated" in results[0].warnings) == (calibration is None)
        flagged = np.mean([[w.status != "correct" for w in r.words] for r in results], axis=0)
        assert flagged[-1] > 0.7
        assert flagged[:-1].mean() < 0.2


def test_labels_put_the_first_model_in_place_and_states_and_rate_are_settings(toy, tmp_path):
    labelled = [{**row, "labels": row["phones"]} for row in toy.fit[:20]]
    settings = {"tied_states": 0, "gaussians": 3, "states": 2, "sample_rate": 8000}
    flat, informed = (
        train(write_manifest(tmp_path / "l", rows), toy.dictionary, tmp_path / name, **settings)
        for name, rows in (("flat", toy.fit[:20]), ("informed", labelled[:15] + toy.fit[15:20]))
    )
    gained = flat.passes[4].log_likelihood - flat.passes[0].log_likelihood
    assert informed.passes[0].log_likelihood > flat.passes[0].log_likelihood + 0.7 * gained
    parameters = load_parameters(tmp_path / "informed")
    assert parameters.mixtures.weights.shape == (2 * (len(PHONES) + 1), 1, 3)
    assert parameters.settings.sample_rate == 8000


@pytest.fixture(scope="module")
def accented(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accent")
    write_corpus(folder / "fit.jsonl", 12, 3, ACCENT)
    return folder / "fit.jsonl", write_corpus(folder / "dev.jsonl", 12, 4, ACCENT)


@pytest.mark.parametrize("method", ["mllr", "map", "both"])
def test_adapting_cuts_the_errors_on_another_accent(toy, accented, tmp_path, method):
    manifest, rows = accented
    adapt(manifest, tmp_path, model=toy.model, method=method)
    before = word_errors(any_words(toy.model), rows)
    assert before > 0.1
    assert word_errors(any_words(tmp_path), rows) < before / 2
    assert load_model(tmp_path).phone_likelihoods == load_model(toy.model).phone_likelihoods


def test_the_default_model_adapts_and_keeps_its_dictionary(tmp_path):
    report = adapt([Row("demo", demo.AUDIO, demo.SAID)], tmp_path)
    assert report.passes[1].log_likelihood > report.passes[0].log_likelihood + 1
    recognizer = Recognizer(words=[demo.SAID, "zebras quibble"], model=tmp_path)
    assert recognizer.recognize(demo.AUDIO).text == demo.SAID
    with pytest.raises(OptionError, match="is the model to adapt"):
        adapt([Row("demo", demo.AUDIO, demo.SAID)], tmp_path, model=tmp_path, overwrite=True)


def test_an4_trains_to_fewer_errors_than_sphinxtrain_makes(data, corpus, tmp_path, figure):
    """The bar is sphinxtrain's on the whole of `fit`; this trains on half."""
    train(read_manifest(data / "an4/fit.jsonl")[::2], data / "an4/an4.dic", tmp_path)
    rows = [{**row, "text": row["text"].lower()} for row in corpus("an4/dev")]
    errors = word_errors(Recognizer(model=tmp_path, lm=data / "an4/an4.lm"), rows)
    assert figure("an4: word errors, trained on half", errors) <= 0.16
