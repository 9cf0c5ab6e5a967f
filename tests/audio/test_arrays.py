"""Arrays of every type and layout load as the same sound."""

import subprocess
import sys

import numpy as np
import pytest

from audio_files import tone
from elocute.audio import MAX_SECONDS, load
from elocute.errors import AudioError

TONE = tone()
PCM = np.round(TONE * 32768).astype(np.int16)
SAME_SOUND = {
    "int16": PCM,
    "big-endian int16": PCM.astype(">i2"),
    "int32": PCM.astype(np.int32) << 16,
    "16 bits in int32": PCM.astype(np.int32),
    "24 bits in int32": np.round(TONE * 2**23).astype(np.int32),
    "16 bits in int64": PCM.astype(np.int64),
    "16 bits in float32": PCM.astype(np.float32),
    "16 bits in float64": PCM.astype(np.float64),
    "float16": TONE.astype(np.float16),
    "float64": TONE.astype(np.float64),
    "big-endian float32": TONE.astype(">f4"),
    "read-only": np.frombuffer(TONE.tobytes(), np.float32),
    "unaligned": np.frombuffer(b"\0" + TONE.tobytes(), np.float32, offset=1),
    "strided": np.repeat(TONE, 2)[::2],
    "row": TONE[np.newaxis],
    "column": TONE[:, np.newaxis],
    "channels first": np.stack([PCM, PCM]),
    "channels last": np.stack([PCM] * 6, axis=1),
    "silent left": np.stack([0 * TONE, TONE]),
    "offset left": np.stack([0 * TONE + 0.4, TONE]),
    "inverted right": np.stack([TONE, -TONE]),
}


@pytest.mark.parametrize("name", SAME_SOUND)
def test_types_and_layouts_give_the_same_samples_and_are_left_alone(name):
    array = SAME_SOUND[name]
    before = array.copy()
    recording = load(array, 16000, 16000)
    assert recording.samples.dtype == np.float32
    assert recording.samples.flags.c_contiguous
    assert recording.samples.flags.aligned
    assert recording.duration == 1
    np.testing.assert_allclose(recording.samples, TONE, atol=3e-4)
    np.testing.assert_array_equal(array, before)


def test_uint8_is_centred():
    assert load(np.array([0, 128, 192], np.uint8), 16000, 16000).samples.tolist() == [-1, 0, 0.5]


def test_quiet_full_range_int32_stays_quiet():
    quiet = PCM // 200
    samples = load(quiet.astype(np.int32) << 16, 16000, 16000).samples
    np.testing.assert_array_equal(samples, quiet / 32768)


def test_different_channels_are_averaged():
    other = tone(700)
    mixed = load(np.stack([TONE, other]), 16000, 16000).samples
    np.testing.assert_allclose(mixed, (TONE + other) / 2, atol=1e-6)


def test_ready_samples_are_not_copied():
    samples = tone(seconds=20)
    assert load(samples, 16000, 16000).samples is samples


def test_arrays_at_the_target_rate_do_not_import_av():
    script = (
        "import sys, numpy, elocute.audio as audio\n"
        "audio.quality_warnings(audio.load(numpy.ones((2, 9000), 'i2'), 16000, 16000))\n"
        "assert 'av' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 44100, 48000.0, np.int64(96000)])
def test_resampling_keeps_pitch_level_and_timing_across_blocks(rate):
    samples = load(tone(seconds=7, rate=rate), rate, 16000).samples
    np.testing.assert_allclose(samples[50:-50], tone(seconds=7)[50:-50], atol=1e-3)


def test_resampling_does_not_fold_high_tones_down():
    assert load(tone(12000, rate=48000), 48000, 16000).samples[50:-50].std() < 1e-3


@pytest.mark.parametrize(
    ("array", "rate", "cause"),
    [
        (TONE, None, "pass sample_rate"),
        (TONE, "16000", "whole number"),
        (TONE, 44.1, "whole number"),
        (TONE, float("nan"), "whole number"),
        (TONE, 7999, "8000 to 96000"),
        (TONE, 192000, "8000 to 96000"),
        (TONE[:0], 16000, "empty"),
        (np.append(TONE, np.float32("nan")), 16000, "NaN"),
        (np.append(TONE, -np.inf), 44100, "infinite"),
        (np.full(9, 1e300), 16000, "infinite"),
        (np.full(9, 1e20), 16000, "too large"),
        (TONE.astype(complex), 16000, "complex"),
        (np.zeros((2, 2, 100)), 16000, "dimensions"),
        (np.zeros((80, 400)), 16000, "80 channels"),
        (np.broadcast_to(np.int16(0), MAX_SECONDS * 8000 + 1), 8000, "too long"),
        ([0.0, 0.1], 16000, "not list"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(array, rate, cause):
    with pytest.raises(AudioError, match=cause):
        load(array, rate, 16000)
