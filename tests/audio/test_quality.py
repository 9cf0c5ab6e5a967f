"""Each fault gives its own warning, and clean speech gives none."""

import numpy as np
import pytest

from audio_files import babble, encode, tone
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
