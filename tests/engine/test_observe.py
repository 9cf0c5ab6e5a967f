"""What a recording's normalisation must and must not depend on."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from elocute import _engine
from elocute.models.front_end import FrontEndSettings
from elocute.models.loading import load_model

pytestmark = pytest.mark.usefixtures("instruction_set")

# Hertz, for a man's vowels in "heed", "hod", "who'd", "had", "heard" and "hid".
FORMANTS = [
    (270, 2290, 3010),
    (730, 1090, 2440),
    (300, 870, 2240),
    (660, 1720, 2410),
    (490, 1350, 1690),
    (390, 1990, 2550),
]


def room(count, seed=1):
    return np.random.default_rng(seed).normal(0, 2e-5, count)


def vowels(scale=1.0):
    """Whispered vowels with pauses between them, from a vocal tract `scale` times shorter."""
    rng, hertz = np.random.default_rng(0), np.fft.rfftfreq(3200, 1 / 16000)
    parts = []
    for formants in FORMANTS:
        poles = scale * (2j * np.array([*formants, 3500, 4500, 5500, 6500, 7500])[:, None] - 100)
        gain = np.prod(abs(poles**2 / (2j * hertz - poles) / (2j * hertz - poles.conj())), axis=0)
        sound = np.fft.irfft(np.fft.rfft(rng.normal(size=3200)) * gain / (1 + hertz / 300))
        parts.append(np.pad(0.05 * sound / sound.std() * np.hanning(3200), 1600))
    samples = np.concatenate(parts)
    return samples + room(len(samples))


def observe(samples, **options):
    model = load_model()
    return model.front_end.observe(samples, _engine.ObserveOptions(model.typical_speech, **options))


@pytest.mark.parametrize("gain", [1e-3, 0.3, 50])
def test_gain_changes_nothing(gain):
    plain, scaled = observe(vowels()), observe(gain * vowels())
    assert scaled.warp == pytest.approx(plain.warp, abs=1e-3)
    assert_allclose(scaled.speech, plain.speech, atol=1e-3)
    assert_allclose(scaled.log_energies.array, plain.log_energies.array, atol=0.01)
    assert_allclose(scaled.features.array, plain.features.array, atol=0.05)


def test_higher_formants_get_a_higher_warp():
    man, woman, child = (observe(vowels(scale)).warp for scale in (1, 1.15, 1.3))
    assert man * 1.05 < woman < child / 1.05


def test_a_warp_moves_a_raised_tone_back_to_its_filter():
    def loudest_filter(hertz, warp):
        tone = np.sin(2 * np.pi * hertz / 16000 * np.arange(4000))
        return load_model().front_end.observe(tone, _engine.ObserveOptions(warp=warp)).mean.argmax()

    assert loudest_filter(1250, 1.25) == loudest_filter(1000, 1) < loudest_filter(1250, 1)


def test_surrounding_noise_leaves_the_mean_and_the_warp_alone():
    plain = observe(vowels())
    padded = observe(np.concatenate([room(160_000, 2), vowels(), room(80_000, 3)]))
    assert padded.warp == pytest.approx(plain.warp, abs=0.01)
    assert_allclose(padded.mean, plain.mean, atol=0.1)
    assert padded.speech[:1000].max() == 0
    assert padded.speech[1020:1240:40].min() > 0.9  # the middle of each vowel


def test_a_prior_draws_the_mean_towards_itself():
    own, prior = observe(vowels()).mean, np.linspace(20, 30, 25)
    shares = [
        (observe(vowels(), prior_mean=prior, prior_frames=frames).mean - own) / (prior - own)
        for frames in (0, 200, 1e9)
    ]
    assert_allclose(shares[0], 0, atol=1e-5)
    assert_allclose(shares[1], 0.5, atol=0.1)  # about 200 frames were heard
    assert_allclose(shares[2], 1, atol=1e-4)


def test_variance_normalisation_gives_each_cepstrum_a_variance_of_one():
    front_end = FrontEndSettings(unit_variance=True).build()
    cepstra = front_end.observe(room(16000), _engine.ObserveOptions()).features.array[:13]
    assert_allclose(cepstra.mean(axis=1), 0, atol=1e-3)
    assert_allclose(cepstra.std(axis=1), 1, atol=1e-3)


@pytest.mark.parametrize("count", [1, 2, 410, 2810, 32000])
@pytest.mark.parametrize("level", [0, 1e-30, 1])
def test_silence_and_constants_are_finite_and_hold_no_speech(count, level):
    seen = observe(np.full(count, level))
    for values in seen.features.array, seen.log_energies.array, seen.mean, seen.loudness:
        assert np.isfinite(values).all()
    assert (seen.warp, seen.speech.max()) == (1, 0)


@pytest.mark.parametrize("samples", [[], [[0, 1], [1, 0]], [0, np.nan, 0], [0, np.inf]])
def test_unusable_samples_are_refused(samples):
    with pytest.raises(ValueError, match="sample"):
        observe(np.array(samples))
