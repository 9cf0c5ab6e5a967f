"""Each fault gives its own warning, and clean speech gives none."""

import numpy as np
import pytest

from audio_files import babble, encode, tone
from elocute import _engine
from elocute.audio import load, quality_warnings

SPEECH = babble()
NOISY = SPEECH + np.random.default_rng(1).normal(0, SPEECH.std(), len(SPEECH))


def warnings_of(audio, rate=16000):
    return quality_warnings(load(audio, rate, 16000))


@pytest.mark.parametrize(
    "audio",
    [
        SPEECH,
        SPEECH + 0.2,
        SPEECH / np.abs(SPEECH).max(),
        SPEECH * 32768,
        (SPEECH * 32768).astype(np.int32),
        np.concatenate([np.zeros(16000 * 60), SPEECH]),
    ],
    ids=["plain", "offset", "normalised", "unscaled floats", "narrow int32", "long pause"],
)
def test_clean_speech_has_no_warning(audio):
    assert warnings_of(audio) == ()


@pytest.mark.parametrize("gain", [1, 0.4, 32767])
def test_clipping_is_seen_through_gain_mixing_and_resampling(gain):
    clean = babble(rate=48000)
    stereo = gain * np.stack([clean, np.clip(8 * clean, -1, 1)])
    assert warnings_of(stereo, 48000) == ("clipping",)


def test_clipping_is_seen_after_lossy_coding():
    assert "clipping" in warnings_of(encode(np.clip(8 * SPEECH, -1, 1), kind="ogg"), None)


def test_a_smooth_tone_is_not_clipped():
    assert "clipping" not in warnings_of(tone(amplitude=0.9))


@pytest.mark.parametrize("audio", [SPEECH / 100, SPEECH / 1e5, 0 * SPEECH, np.full(1, 0.1)])
def test_low_level(audio):
    assert warnings_of(audio) == ("low_level",)


@pytest.mark.parametrize("padding", [0, 16000])
def test_noise_is_seen_even_beside_digital_silence(padding):
    assert warnings_of(np.pad(NOISY, padding)) == ("noise",)


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_narrow_band_is_seen_even_after_upsampling(rate):
    upsampled = load(babble(rate=8000), 8000, rate).samples
    assert warnings_of(encode(upsampled, rate), None) == ("narrow_band",)


def test_a_telephone_model_misses_no_band():
    assert quality_warnings(load(SPEECH, 16000, 8000)) == ()


def test_ordinary_recordings_rarely_warn(corpus):
    warned = [bool(warnings_of(row["audio"])) for row in corpus("learners/dev")]
    assert np.mean(warned) < 0.05


@pytest.mark.parametrize("width", [256, 353])
def test_the_measures_follow_the_plain_formulas(width):
    samples = np.pad(SPEECH + 0.01, (20 * width, 0)).astype(np.float32)
    frames = samples[: len(samples) // width * width].reshape(-1, width)[20:].astype(float)
    power = np.sort(frames.var(axis=1))
    richness = (np.diff(frames) ** 2).sum(axis=1) ** 2 / (frames**2).sum(axis=1)
    richest = frames[richness.argsort()[-8:]] * np.hanning(width + 1)[:-1]
    size = width + width % 2
    spectrum = (np.abs(np.fft.rfft(richest, size)) ** 2).sum(axis=0)
    treble = spectrum[int(0.3 * size) :].sum() / spectrum[2:].sum()
    expected = power[-1 - len(power) // 50], power[len(power) // 20], treble
    assert _engine.measure_quality(samples, width, 0.3) == pytest.approx(expected, rel=1e-3)


def test_clipping_is_counted_in_the_worst_channel():
    block = np.array([[0.5, -0.5, 0.5, 0.1, 0.5], [0.9, 0.9, 0, 0, -1]])
    assert _engine.peak_of(block) == 1
    assert _engine.count_clipped(block, 0.5, flat=False) == 4
    assert _engine.count_clipped(block, 0.5, flat=True) == 2
