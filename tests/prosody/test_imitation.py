"""Comparing resyntheses of the demo recording with itself."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import elocute
from accents import speak
from elocute import demo
from elocute.audio import load
from elocute.prosody.likeness import Points
from elocute.training.prosody.resynthesis import Voice
from prosody_trials import RETUNED, SCRAMBLED, UNIFORM, changes_of

RATE = 16000
SAMPLES = load(demo.AUDIO, None, RATE).samples
BIG = demo.SAID.split().index("big")


@pytest.fixture(scope="module")
def reference():
    return elocute.Reference(demo.AUDIO, demo.SAID)


@pytest.fixture(scope="module")
def compare(reference):
    return lambda samples: reference.compare(samples, sample_rate=RATE)


@pytest.fixture(scope="module")
def words(compare):
    return compare(SAMPLES).reference.words


@pytest.fixture(scope="module")
def voice():
    return Voice(SAMPLES)


def test_the_fit_is_least_squares():
    x, y = np.random.default_rng(0).normal(size=(2, 30)).cumsum(axis=0)
    fit = Points(x, y, 0).fit()
    assert (fit.slope, fit.intercept) == pytest.approx(tuple(np.polyfit(x, y, 1)), abs=1e-3)
    assert fit.correlation == pytest.approx(np.corrcoef(x, y)[0, 1], abs=1e-3)


@pytest.mark.parametrize("learner", [SAMPLES, np.r_[np.zeros(3 * RATE), SAMPLES / 20]])
def test_a_reading_matches_itself_at_any_level_and_after_any_silence(compare, learner):
    found = compare(learner)
    details = found.details
    assert min(found.rhythm, found.intonation, found.timbre) >= 98
    assert min(details.word_rhythm, details.formant_timbre) >= 98
    assert (details.differences, details.reasons) == ((), {})


def test_a_monotone_reference_can_be_matched(voice):
    flat = voice.changed(tune=lambda _, tune: 0 * tune)
    assert elocute.compare(flat, flat, demo.SAID, sample_rate=RATE).intonation >= 95


def test_each_change_lowers_its_own_score_alone(compare, words):
    """How far rhythm falls on average is for the corpus test to say."""
    for change, samples in changes_of(SAMPLES, words, np.random.default_rng(0)).items():
        found = compare(samples)
        assert found.rhythm <= 90 if change in SCRAMBLED else found.rhythm >= 95, change
        assert found.intonation <= 25 if change in RETUNED else found.intonation >= 95, change
        assert change not in UNIFORM or found.details.differences == ()


def test_tempo_key_and_slope_are_those_of_the_change(compare, voice):
    details = compare(voice.changed([(0, voice.duration, 1.25)], lambda _, t: t / 2 + 3)).details
    assert details.tempo == pytest.approx(0.8, abs=0.03)
    assert details.key == pytest.approx(3, abs=1)
    assert details.pitch_fit.slope == pytest.approx(0.5, abs=0.1)
    assert details.phone_fit.slope == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("change", "kind", "amount"), [((0, 1.8, 0), "longer", 1.7), ((0, 1, -5), "lower", 5)]
)
def test_the_changed_word_differs_most(compare, voice, words, change, kind, amount):
    first = compare(voice.emphasised(words[BIG], *change)).details.differences[0]
    assert (first.index, first.text, first.kind) == (BIG, "big", kind)
    assert first.amount == pytest.approx(amount, rel=0.2)


def test_a_pause_of_ones_own_is_named_and_costs_rhythm(compare, words):
    cut = round(words[BIG + 1].end * RATE)
    halting = np.r_[SAMPLES[:cut], np.zeros(RATE), SAMPLES[cut:]]
    found = compare(halting)
    assert found.rhythm < 90 < found.intonation
    assert (found.details.differences[0].kind, found.details.differences[0].index) == (
        "more_pause",
        BIG + 1,
    )
    reverse = elocute.compare(SAMPLES, halting, demo.SAID, sample_rate=RATE)
    assert reverse.details.differences[0].kind == "less_pause"


def test_another_size_of_voice_has_another_timbre(compare, voice):
    found = compare(voice.resized(2 ** (-3 / 12)))
    assert found.details.formant_distance == pytest.approx(3, abs=0.8)
    assert max(found.timbre, found.details.formant_timbre) < 60 < 85 < found.rhythm


def test_a_score_that_cannot_be_told_is_null_with_its_reason(compare, words):
    for learner, reason in (np.zeros(RATE), "nobody speaks"), (SAMPLES[: RATE // 2], "at least"):
        found = compare(learner)
        assert (found.rhythm, found.intonation, found.learner.words) == (None, None, ())
        assert reason in found.details.reasons["rhythm"]
    word = SAMPLES[round(words[-1].start * RATE) :]
    found = elocute.compare(word, word, "window", sample_rate=RATE)
    assert (found.rhythm, found.intonation, found.details.word_rhythm) == (100, None, None)
    assert "vowels" in found.details.reasons["intonation"]


def test_a_prepared_reference_gives_the_same_in_threads_and_after_pickling(reference, voice):
    learner = voice.in_tempo(1.1)
    expected = elocute.compare(learner, demo.AUDIO, demo.SAID, sample_rate=RATE)
    with ThreadPoolExecutor(3) as pool:
        copies = reference, reference, pickle.loads(pickle.dumps(reference))
        found = pool.map(lambda own: elocute.compare(learner, own, sample_rate=RATE), copies)
        assert list(found) == [expected] * 3


def test_it_round_trips_through_json(compare, voice, words):
    for learner in voice.emphasised(words[BIG], 0, 2, 0), np.zeros(RATE):
        found = compare(learner)
        stored = json.loads(json.dumps(found.to_dict(), allow_nan=False))
        assert stored == found.to_dict()
        assert elocute.Comparison.from_dict(stored) == found


def test_bad_input_is_named(reference):
    with pytest.raises(elocute.AudioError, match="the reference: nobody speaks"):
        elocute.compare(demo.AUDIO, np.zeros(RATE), demo.SAID, sample_rate=RATE)
    with pytest.raises(elocute.AudioError, match="the learner's"):
        reference.compare(b"no audio")
    with pytest.raises(elocute.OptionError, match="prepared for"):
        elocute.compare(demo.AUDIO, reference, "Another text")
    with pytest.raises(elocute.OptionError, match="give the text"):
        elocute.compare(demo.AUDIO, demo.AUDIO)
    with pytest.raises(elocute.TimeLimitError):
        reference.compare(demo.AUDIO, timeout=1e-9)


def test_another_sentence_has_only_a_timbre(reference):
    text, other = "Please bring fresh bread.", SAMPLES[::-1].copy()
    spoken = speak("en-us", text)
    for found, whose in (
        (elocute.compare(demo.AUDIO, spoken, text), "learner's recording"),
        (elocute.compare(spoken, demo.AUDIO, text), "reference"),
        (reference.compare(other, sample_rate=RATE), "learner's recording"),
    ):
        assert (found.rhythm, found.intonation, found.details.differences) == (None, None, ())
        assert found.details.reasons["rhythm"].endswith(f"the text is said in the {whose}")
        assert found.timbre is not None


def test_half_a_reading_or_a_noise_has_no_rhythm(compare, words):
    found = compare(SAMPLES[: round(words[BIG].end * RATE)])
    assert (found.rhythm, found.intonation) == (None, None)
    assert "left out" in found.details.reasons["intonation"]
    noise = np.random.default_rng(0).normal(0, 0.001, 4 * RATE)
    noise[RATE : 2 * RATE] *= 100
    found = compare(noise)
    assert (found.rhythm, found.intonation, found.timbre) == (None, None, None)
