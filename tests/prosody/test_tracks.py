"""Pitch, energy and formants of signals whose answers are known."""

import numpy as np
import pytest

import elocute
from elocute.audio import load
from elocute.prosody.tracks import pitch_between, pitch_of

RATE = 16000
RESONANCES = 500, 1500, 2500, 3500, 4500


def voice(hz, seconds=0.6, rate=RATE, lowest_harmonic=1):
    """Harmonics of a steady or a gliding pitch, shaped by a neutral vowel."""
    hz = np.interp(np.arange(seconds * rate), [0, seconds * rate], np.broadcast_to(hz, 2))
    phase, samples = 2 * np.pi * hz.cumsum() / rate, 0
    for harmonic in range(lowest_harmonic, int(min(5000, rate / 2) / hz.max()) + 1):
        f = harmonic * hz
        gain = np.prod([c**2 / (c**2 - f**2 + 90j * f) for c in RESONANCES], axis=0) / harmonic
        samples += (gain * np.exp(1j * harmonic * phase)).real
    return 0.3 * samples / np.abs(samples).max()


@pytest.mark.parametrize("hz", [70, 110, 210, 330, 600])
def test_a_steady_pitch_is_found_from_a_bass_to_a_child(hz):
    assert elocute.pitch(voice(hz), sample_rate=RATE).hz[4:-4] == pytest.approx(hz, rel=0.01)


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_a_glide_is_followed_on_time(rate):
    track = elocute.pitch(voice((120, 300), rate=rate), sample_rate=rate)
    assert track.hz[4:-4] == pytest.approx((120 + 300 * track.times)[4:-4], abs=1.5)


def test_a_telephone_voice_keeps_the_pitch_that_it_lacks():
    track = elocute.pitch(voice(100, lowest_harmonic=4), sample_rate=RATE)
    assert track.hz[4:-4] == pytest.approx(100, rel=0.01)


@pytest.mark.parametrize(("gain", "offset"), [(1, 0), (1e-3, 0), (0.1, 0.3)])
def test_only_the_voice_is_voiced_whatever_the_level(gain, offset):
    noise = np.random.default_rng(0).normal(0, 0.05, RATE // 2)
    knock = np.r_[3, np.zeros(RATE // 2 - 1)]
    samples = np.concatenate([noise, voice(200, 0.5), knock]) * gain / 3 + offset
    hz = elocute.pitch(samples, sample_rate=RATE).hz
    assert hz[53:97].all()
    assert not hz[:47].any()
    assert not hz[103:].any()


def test_energy_is_in_decibels_of_full_scale():
    tone = 0.1 * np.sin(2 * np.pi * 400 * np.arange(RATE) / RATE)
    energy = elocute.pitch(tone, sample_rate=RATE).energy
    assert energy == pytest.approx(10 * np.log10(0.1**2 / 2), abs=0.01)


@pytest.mark.parametrize("hz", [100, 220])
def test_formants_are_the_resonances(hz):
    found = elocute.formants(voice(hz), sample_rate=RATE, ceiling=5000)
    assert found.hz.shape == found.bandwidths.shape == (len(found.times), 4)
    assert np.median(found.hz, axis=0) == pytest.approx(RESONANCES[:4], abs=70)


@pytest.mark.parametrize("samples", [np.zeros(1), np.zeros(RATE), np.full(RATE, 0.5)])
def test_silence_has_neither_pitch_nor_formants(samples):
    assert not elocute.pitch(samples, sample_rate=RATE).hz.any()
    assert not elocute.formants(samples, sample_rate=RATE).hz[3:-3].any()


def test_bad_input_is_named():
    with pytest.raises(elocute.AudioError):
        elocute.pitch(np.full(RATE, np.nan), sample_rate=RATE)
    for ceiling in 100, float("nan"), "high":
        with pytest.raises(elocute.OptionError, match="ceiling"):
            elocute.formants(voice(100), sample_rate=RATE, ceiling=ceiling)


def test_a_stretch_is_tracked_as_in_the_whole():
    recording = load(voice((120, 300), 1), RATE, RATE)
    whole, part = pitch_of(recording), pitch_between(recording, 0.4, 0.7)
    assert part.hz[40:72] == pytest.approx(whole.hz[40:72], rel=1e-4)
    assert part.energy[40:72] == pytest.approx(whole.energy[40:72], abs=1e-3)
    assert not part.hz[:30].any()
    assert len(part.hz) < 80
