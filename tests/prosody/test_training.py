"""Prominence trained on resyntheses of the demo recording, and the commands about prosody."""

import json

import numpy as np
import pytest

import elocute
from accents import speak
from audio_files import encode
from cli.commands import finish, start
from elocute import demo
from elocute._engine import standardise
from elocute.audio import load
from elocute.batch import Row, read_manifest
from elocute.models import store
from elocute.prosody.prominence import FEATURES
from elocute.training.prosody.classifiers import FITTERS, information_gain
from elocute.training.prosody.labels import read_labels
from elocute.training.prosody.prominence import train
from elocute.training.prosody.resynthesis import Voice

RATE = 16000
SAMPLES = load(demo.AUDIO, None, RATE).samples
WORDS = demo.SAID.rstrip(".").split()


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    """Two made-up speakers, for whom a prominent word is a lower one: the default's opposite."""
    folder, voice = tmp_path_factory.mktemp("labelled"), Voice(SAMPLES)
    lines = ["audio,text,speaker"]
    for i, word in enumerate(elocute.Aligner().align(demo.AUDIO, demo.SAID).words):
        text = " ".join(f"*{own}*" if own == word.text else own for own in WORDS)
        for speaker, fall in ("a", -5), ("b", -6):
            audio = encode(voice.emphasised(word, 0, 1, fall), RATE, "wav")
            (folder / f"{speaker}{i}.wav").write_bytes(audio)
            lines.append(f"{speaker}{i}.wav,{text},{speaker}")
    (folder / "list.csv").write_text("\n".join(lines))
    return folder / "list.csv"


@pytest.mark.parametrize("classifier", FITTERS)
def test_a_trained_model_follows_the_users_labels(manifest, tmp_path, classifier):
    rows = read_manifest(manifest)
    report = train(rows, tmp_path / "own.npz", classifier=classifier)
    assert (report.words, report.prominent, report.failures) == (200, 20, {})
    assert min(report.accuracy, report.balanced_accuracy, report.table["a"]["b"]) > 0.8
    assert (next(iter(report.gains)), len(report.gains)) == (FEATURES[3], len(FEATURES))
    big = WORDS.index("big")
    own, shipped = (
        elocute.Scorer(prominence=file).score(rows[2 * big].audio, demo.SAID).words[big].prominence
        for file in (tmp_path / "own.npz", None)
    )
    assert shipped < 0.5 < own


@pytest.mark.parametrize("fit", FITTERS.values())
def test_balancing_finds_more_of_the_rare_class(fit):
    labels = np.arange(1000) < 50
    features, unseen = np.random.default_rng(0).normal(size=(2, 3, 1000)) + 0.8 * labels
    plain, balanced = (fit(features, labels, on).predict(unseen) > 0.5 for on in (False, True))
    assert balanced[labels].mean() > plain[labels].mean() + 0.2


def test_information_gain_is_in_bits():
    labels = np.arange(8) < 2
    assert information_gain(labels * 1.0, labels) == pytest.approx(0.5 + 0.75 * np.log2(4 / 3))
    assert information_gain(np.arange(8) % 2.0, labels) == pytest.approx(0)
    assert information_gain(np.ones(8), labels) == 0


def test_a_speaker_with_many_words_is_normalised_by_their_own():
    features = np.random.default_rng(0).normal(5, 3, (len(FEATURES), 5000))
    scores = standardise(features, np.array([[0], [1]]).repeat(len(FEATURES), axis=1))[:-1]
    assert scores.mean(axis=1) == pytest.approx(0, abs=0.02)
    assert scores.std(axis=1) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(
    ("text", "words", "labels"),
    [
        ("It is *so big*, *really.*", None, [False, False, True, True, True]),
        ("**It** is", None, [True, False]),
        ("It is big", [{"Prominent": "TRUE"}, {}, {"prominent": 0}], [True, None, False]),
        ("It *is*", '[{"accuracy": 9}, {"accuracy": 8}]', [False, True]),
    ],
)
def test_labels_are_asterisks_or_fields(text, words, labels):
    assert read_labels(Row("", None, text, {"words": words})) == labels


@pytest.mark.parametrize(
    ("text", "words", "complaint"),
    [
        ("It *is big", None, "no partner"),
        ("It is", [{"prominent": True}], "1 entries for 2"),
        ("It", [{"prominent": "maybe"}], "true or false"),
        ("It", [1], "must be an object"),
    ],
)
def test_bad_labels_are_named(text, words, complaint):
    with pytest.raises(elocute.ManifestError, match=complaint):
        read_labels(Row("", None, text, {"words": words}))


def test_what_cannot_be_trained_or_loaded_is_refused(manifest, tmp_path):
    output, rows = tmp_path / "own.npz", read_manifest(manifest)
    with pytest.raises(elocute.ManifestError, match="there are 3 and 27"):
        train(rows[:3], output)
    with pytest.raises(elocute.OptionError, match="'es'"):
        train([Row("", demo.AUDIO, "sí", {"language": "es"})], output)
    assert not output.exists()
    settings, arrays = store.load(store.SHIPPED / "prominence-en-us.npz", "prominence")
    for name, damage in ("weights", np.ones(3)), ("bias", np.array([np.nan])):
        store.save(tmp_path / name, "prominence", settings, {**arrays, name: damage})
        with pytest.raises(elocute.ModelError, match="damaged"):
            elocute.Scorer(prominence=tmp_path / name)


def test_another_language_is_trained_scored_and_compared(manifest, data, tmp_path):
    model, text = data / "spanish-model", "la casa es muy grande"
    audio = speak("es-419", text)
    spanish = [
        Row(str(i), audio, "la *casa* es muy *grande*", {"language": "es"}) for i in range(6)
    ]
    report = train(
        [*read_manifest(manifest), *spanish],
        tmp_path / "own.npz",
        by="language",
        models={"es": model},
        function_words=["La, es", "muy"],
    )
    assert report.table["es"]["es"] == 1
    assert report.table["en"]["es"] is not None
    result = elocute.Scorer(model=model, prominence=tmp_path / "own.npz").score(audio, text)
    assert [word.prominence > 0.5 for word in result.words] == [False, True, False, False, True]
    assert [word.stress for word in result.words] == [None] * 5
    assert result.delivery.pitch_range > 0
    assert elocute.compare(audio, audio, text, model=model).intonation == 100


def test_the_commands_train_a_model_and_name_the_word_that_differs(manifest, tmp_path):
    output = tmp_path / "own.npz"
    trained = finish(start("prominence", "--manifest", manifest, "--output", output))
    assert (trained.status, FEATURES[3] in trained.out, output.exists()) == (0, True, True)
    compared = finish(start("compare", manifest.parent / "a4.wav", demo.AUDIO, demo.SAID, "--json"))
    assert json.loads(compared.out)["details"]["differences"][0]["text"] == "big"
