"""Stress, prominence and delivery in a score, on the demo recording and resyntheses of it."""

import json
from dataclasses import replace

import numpy as np
import pytest

import elocute
from elocute import Stress, demo
from elocute.audio import load
from elocute.models.loading import load_dictionary
from elocute.prosody.stress import shipped_stress_model
from elocute.training.prosody.resynthesis import Voice
from elocute.training.prosody.stress_rules import learn

RATE = 16000
SAMPLES = load(demo.AUDIO, None, RATE).samples
WORDS = demo.SAID.rstrip(".").split()
KITCHEN = WORDS.index("kitchen")


@pytest.fixture(scope="module")
def score():
    scorer = elocute.Scorer()
    return lambda samples=SAMPLES, text=demo.SAID, **options: scorer.score(
        samples, text, sample_rate=RATE, **options
    )


@pytest.fixture(scope="module")
def voice():
    return Voice(SAMPLES)


@pytest.mark.parametrize(
    ("word", "phones", "expected"),
    [
        ("photograph", "F OW T AH G R AE F", 0),
        ("photography", "F AH T AA G R AH F IY", 1),
        ("photographic", "F OW T AH G R AE F IH K", 2),
        ("record", "R EH K ER D", 0),
        ("record", "R IH K AO R D", 1),
        ("insight", "IH N S AY T", 0),
        ("incite", "IH N S AY T", 1),
        ("banana", "B AA N AE N AA", 1),
    ],
)
def test_the_expected_stress_is_the_dictionarys(word, phones, expected):
    found = shipped_stress_model().rules.expect(word, tuple(phones.split()), load_dictionary())
    assert (found.syllables[0], found.sure) == (expected, True)


def test_an_unknown_word_or_another_accents_stress_is_only_guessed():
    rules, dictionary = shipped_stress_model().rules, load_dictionary()
    invented = "B L AO R F AH K EY SH AH N"
    guess = rules.expect("blorfication", tuple(invented.split()), dictionary)
    assert (guess.syllables[0], guess.sure) == (2, False)
    assert not rules.expect("garage", ("G", "AE", "R", "IH", "JH"), dictionary).sure


def test_learnt_rules_give_back_every_example_and_mark_the_rest():
    known = {"2ab x|": "1", "2ab y|": "0", "2ac z|": "1", "2ad w|": "10", "2ae v|": None}
    rules = learn(known)
    assert {key: rules.look_up(key) for key in known} == {**known, "2ae v|": "1?"}


def test_stress_moved_to_another_syllable_is_heard(score, voice):
    before = score().words[KITCHEN]
    assert (before.stress.expected, before.stress.heard) == (0, 0)
    second = replace(before, start=before.phones[3].start)
    after = score(voice.emphasised(second, 14, 2, 10)).words[KITCHEN].stress
    assert (after.expected, after.heard) == (0, 1)
    assert after.risk > 4 * before.stress.risk


def test_stress_is_null_where_it_cannot_be_judged(score):
    words = score(text="We can see the big man from our kitchun window $5").words
    assert words[0].stress == Stress(0, 0, 0)
    assert words[KITCHEN].stress == Stress(0, None, None)
    assert (words[-1].status, words[-1].stress, words[-1].prominence) == ("omitted", None, None)


def test_the_callers_stress_digits_change_nothing(score):
    def with_digits(*digits):
        own = "K IH{} CH AH{} N".format(*digits)
        return score(phones=[own if i == KITCHEN else None for i in range(len(WORDS))])

    assert with_digits(0, 1) == with_digits(1, 0)


@pytest.mark.parametrize("word", ["see", "big", "kitchen", "window"])
def test_a_strongly_emphasised_word_is_the_most_prominent(score, voice, word):
    words = score(voice.emphasised(score().words[WORDS.index(word)], 9, 1.6, 6)).words
    assert max(words, key=lambda word: word.prominence).text == word


def test_level_and_leading_silence_do_not_count(score):
    plain, quiet = score(), score(np.r_[np.zeros(RATE), SAMPLES / 30])
    assert [w.prominence for w in quiet.words] == pytest.approx(
        [w.prominence for w in plain.words], abs=0.1
    )
    assert quiet.delivery.speaking_rate == pytest.approx(plain.delivery.speaking_rate, rel=0.03)


def test_a_pause_is_placed_timed_and_slows_only_the_speaking_rate(score):
    plain, man = score(), WORDS.index("man")
    cut = round(plain.words[man].end * RATE)
    halting = np.r_[SAMPLES[:cut], np.zeros(RATE), SAMPLES[cut:]]
    found = score(halting).delivery
    *own, pause = found.pauses
    assert tuple(own) == plain.delivery.pauses
    assert (pause.after, pause.expected) == (man, False)
    assert pause.end - pause.start == pytest.approx(1, abs=0.1)
    assert score(halting, demo.SAID.replace("man", "man,")).delivery.pauses[-1].expected
    seconds = plain.words[-1].end - plain.words[0].start + 1
    assert found.speaking_rate == pytest.approx(12 / seconds, rel=0.05)
    assert found.words_per_minute == pytest.approx(600 / seconds, rel=0.05)
    assert found.articulation_rate == pytest.approx(plain.delivery.articulation_rate, rel=0.05)


def test_the_pitch_range_follows_the_tune_and_not_the_key(score, voice):
    def delivery(scale, key):
        return score(voice.changed(tune=lambda _, tune: scale * tune + key)).delivery

    plain, higher, flat = delivery(1, 0), delivery(1, 4), delivery(0, 0)
    assert (plain.monotone, flat.monotone) == (False, True)
    assert higher.pitch_range == pytest.approx(plain.pitch_range, abs=0.7)
    assert higher.median_hz == pytest.approx(plain.median_hz * 2 ** (4 / 12), rel=0.03)
    assert delivery(0.5, 0).pitch_range == pytest.approx(plain.pitch_range / 2, abs=0.7)


def test_what_is_not_measured_is_null(score):
    assert score(np.zeros(RATE)).delivery is None
    word = score().words[KITCHEN]
    alone = score(SAMPLES[round(word.start * RATE) : round(word.end * RATE)], "kitchen")
    assert (alone.delivery.pitch_range, alone.delivery.monotone) == (None, None)
    assert 0 <= alone.words[0].prominence <= 1


@pytest.mark.parametrize("method", ["posterior", "nbest"])
def test_every_method_has_them(method):
    result = elocute.Scorer(method).score(demo.AUDIO, demo.SAID)
    assert result.words[KITCHEN].stress.heard == 0
    assert result.delivery.monotone is False


def test_results_round_trip_and_those_stored_without_prosody_still_load(score):
    result = score(np.r_[SAMPLES[:RATE], np.zeros(RATE), SAMPLES[RATE:]])
    stored = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert stored == result.to_dict()
    assert elocute.Result.from_dict(stored) == result
    del stored["delivery"]
    for word in stored["words"]:
        del word["stress"], word["prominence"]
    old = elocute.Result.from_dict(stored)
    assert (old.scores, old.delivery, old.words[0].stress) == (result.scores, None, None)
