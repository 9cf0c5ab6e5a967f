"""The engine's measures of sounds, syllables and words, against the plain formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from elocute import Phone, Word, _engine
from elocute.prosody.prominence import Norms, Perceptron, word_features
from elocute.prosody.syllables import Syllables
from elocute.prosody.tracks import Pitch

# Two phrases, and a word that was not said. Each phone has its first and last frame.
SAID = [
    ("a", [("AH", 11, 20)]),
    ("today", [("T", 20, 24), ("AH", 24, 30), ("D", 30, 35), ("EY", 35, 50)]),
    ("lost", []),
    ("sit", [("S", 81, 90), ("IH", 90, 102), ("T", 102, 110)]),
]
NAMES, FIRST, STOP = map(np.array, zip(*(p for _, phones in SAID for p in phones), strict=True))
OWNER, VOWELS = np.array([0, 1, 1, 1, 1, 3, 3, 3]), [0, 2, 4, 6]
FINAL = np.array([0, 0, 0, 0, 1, 0, 1, 1])
PROGRESS = np.r_[(FIRST[:5] - 30.5) / (39 + 30), (FIRST[5:] - 95.5) / (29 + 30)]

RANDOM = np.random.default_rng(0)
HZ, DECIBELS = np.float32([RANDOM.uniform(150, 250, 120), RANDOM.uniform(-50, -20, 120)])
HZ[24:26] = 0  # the first third of a vowel
BOUNDS = np.linspace(FIRST[VOWELS], STOP[VOWELS], 4, axis=1).astype(int)
VOICED = np.arange(12).reshape(4, 3) != 3


def word(text, phones):
    """An alignment's times run a frame early."""
    timed = tuple(Phone(name, "", (a - 1) / 100, (b - 1) / 100) for name, a, b in phones)
    return Word(text, (0, 0), *((timed[0].start, timed[-1].end) if timed else (None, None)), timed)


WORDS = [word(*one) for one in SAID]


@pytest.fixture(scope="module")
def syllables():
    return Syllables(WORDS, Pitch(HZ, DECIBELS))


def plain_sounds():
    logs = np.log(STOP - FIRST + 1)
    energy = np.array([DECIBELS[a:b].mean() for a, b in zip(FIRST, STOP, strict=True)])
    return logs - logs.mean(), energy - energy[VOWELS].mean(), energy[VOWELS].mean()


def plain_pitch():
    heard = np.concatenate([HZ[a:b] for a, *_, b in BOUNDS])
    median = np.quantile(heard[heard > 0], 0.5, method="higher")
    tones = 12 * np.log2(np.maximum(HZ, 1) / median)
    thirds = [[tones[own[i] : own[i + 1]].mean() for i in range(3)] for own in BOUNDS]
    return VOICED * thirds, median


def test_sounds_are_measured_against_their_reading_and_phrase(syllables):
    expected = np.c_[*plain_sounds()[:2], PROGRESS, FINAL]
    assert_allclose(syllables.sounds(), expected, atol=1e-4)


def test_vowels_are_pitched_in_thirds(syllables):
    pitch, median = plain_pitch()
    assert (syllables.bounds == BOUNDS).all()
    assert (syllables.voiced == VOICED).all()
    assert_allclose(syllables.pitch, pitch, atol=1e-4)
    assert syllables.median_hz == median
    assert syllables.pitch_range() == pytest.approx(np.ptp(pitch[VOICED]), abs=1e-4)


def test_stress_cues(syllables):
    (logs, energy, _), (pitch, _), thirds = plain_sounds(), plain_pitch(), VOICED.sum(axis=1)
    rise = (pitch[:, 2] - pitch[:, 0]) * VOICED[:, 0]
    cues = logs[VOWELS], energy[VOWELS], pitch.sum(axis=1) / thirds, rise, thirds
    places = [1, 1, 0, 1], [1, 0, 1, 1], FINAL[VOWELS]
    assert_allclose(syllables.stress_cues(), np.c_[*cues, *places], atol=1e-4)


def test_word_features(syllables):
    usual = {name: tuple(RANDOM.uniform(0.1, 1, 3)) for name in NAMES}
    found = word_features(WORDS, syllables, Norms(usual, 0.3, -2, -4, {"a"}))

    (logs, energy, level), (pitch, _) = plain_sounds(), plain_pitch()
    usual_logs, usual_energy, trust = np.array([usual[name] for name in NAMES]).T
    longer, louder = logs - usual_logs - 0.3 * FINAL, energy - usual_energy + 4 * PROGRESS
    tones = pitch + 2 * PROGRESS[VOWELS, None]
    tones = 8 * np.tanh((tones - tones[VOICED].mean()) / 8)

    def spread(values):
        return np.ptp(values), values.max() - values.mean(), values.mean() - values.min()

    for features, number in zip(found.T, (0, 1, 3), strict=True):
        own = np.equal(OWNER, number)
        heights = tones[VOICED & own[VOWELS, None]]
        loudness = np.exp(0.07 * (DECIBELS[FIRST[own][0] : STOP[own][-1]] - level))
        expected = [
            *spread(heights),
            heights.mean(),
            *spread(loudness),
            max(-1, *longer[VOWELS][own[VOWELS]]),
            np.average(louder[own], weights=trust[own]),
            longer[own].mean(),
            number == 0,
        ]
        assert_allclose(features, expected, atol=1e-4)


def test_few_words_are_standardised_mostly_by_the_training_words():
    features, (mean, variance) = RANDOM.normal(size=(11, 10)), RANDOM.uniform(1, 2, (2, 11, 1))
    centred = features - (features.sum(axis=1, keepdims=True) + 30 * mean) / 40
    scores = centred / np.sqrt(((centred**2).sum(axis=1, keepdims=True) + 30 * variance) / 40)
    found = _engine.standardise(features, np.stack([mean, variance]))
    assert_allclose(found, np.r_[scores[:-1], features[-1:]])


def test_the_perceptron_follows_its_formula():
    shapes = (4, 11), 4, 4, 1, (11, 6)
    *weights, features = (RANDOM.normal(size=shape) for shape in shapes)
    odds = weights[2] @ np.maximum(weights[0] @ features + weights[1][:, None], 0) + weights[3]
    assert_allclose(Perceptron(*weights).predict(features), 1 / (1 + np.exp(-odds)), atol=1e-12)


def test_a_track_that_ends_early_or_has_no_voice_measures_nothing_there():
    short = Syllables(WORDS, Pitch(0 * HZ[:27], DECIBELS[:27]))
    assert (short.median_hz, short.pitch_range(), short.voiced.any()) == (None, None, False)
    assert np.isfinite(word_features(WORDS, short, Norms({}, 0, 0, 0, ()))).all()
    assert Syllables([], Pitch(HZ, DECIBELS)).pitch.shape == (0, 3)
