"""Cepstra agree with pocketsphinx's, and their derivatives with the formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import elocute
from elocute.bench.sphinx import sphinx_cepstra
from elocute.models.loading import english_folder
from sphinx_files import write_model

pytestmark = pytest.mark.usefixtures("instruction_set")


def bursts(count, offset=0):
    """A gliding buzz that comes and goes over noise, as int16."""
    time = np.arange(count) / 16000
    buzz = (time * (110 + 60 * time) % 1 - 0.5) * np.maximum(np.sin(14 * time), 0)
    return (offset + 9000 * buzz + np.random.default_rng(0).normal(0, 60, count)).astype(np.int16)


def shifted(cepstra, frames):
    return cepstra[np.clip(np.arange(len(cepstra)) + frames, 0, len(cepstra) - 1)]


@pytest.mark.parametrize("count", [1, 2, 159, 409, 410, 411, 570, 2650, 2810, 24001])
def test_default_cepstra_match_pocketsphinx_at_any_length(count):
    samples = bursts(count)
    expected = sphinx_cepstra(samples, english_folder() / "en-us")
    found = elocute.mfcc(samples, sample_rate=16000)
    assert found.dtype == np.float32
    assert_allclose(found, expected, atol=2e-3)


def test_digital_silence_around_speech_matches_pocketsphinx():
    samples = np.pad(bursts(6000), 3000)
    expected = sphinx_cepstra(samples, english_folder() / "en-us")
    assert_allclose(elocute.mfcc(samples, sample_rate=16000), expected, atol=5e-3)


@pytest.mark.parametrize(
    "settings",
    [
        "-transform legacy",
        "-transform htk -lifter 22",
        "-transform dct -lifter 15",
        "-remove_dc yes",
        "-round_filters no",
        "-unit_area no",
        "-doublebw yes -lowerf 200 -nfilt 31",
        "-remove_noise yes",
        "-alpha 0",
        "-frate 80 -wlen 0.032 -nfft 1024",
        "-samprate 8000 -nfilt 15 -lowerf 200 -upperf 3500 -transform dct",
        "-samprate 8000 -nfilt 20 -lowerf 1 -upperf 4000 -round_filters no -remove_dc yes",
    ],
)
def test_cepstra_follow_the_models_own_settings(tmp_path, settings):
    model = write_model(tmp_path, settings=settings)
    samples = bursts(9000, offset=700)
    rate = 8000 if "-samprate 8000" in settings else 16000
    found = elocute.mfcc(samples, sample_rate=rate, model=model)
    assert_allclose(found, sphinx_cepstra(samples, model), atol=2e-3)


@pytest.mark.parametrize("count", [1, 600, 2810, 9000])
def test_deltas_are_differences_with_the_edge_frames_repeated(count):
    c = elocute.mfcc(bursts(count), sample_rate=16000)
    delta = shifted(c, 2) - shifted(c, -2)
    double = (shifted(c, 3) - shifted(c, -1)) - (shifted(c, 1) - shifted(c, -3))
    found = elocute.mfcc(bursts(count), sample_rate=16000, deltas=True)
    assert_allclose(found, np.hstack([c, delta, double]), atol=1e-4)


def test_the_removed_mean_leaves_out_digital_silence():
    samples = np.pad(bursts(9000), (0, 8000))
    plain = elocute.mfcc(samples, sample_rate=16000, deltas=True)
    audible = plain[:, 0] >= 0
    assert 50 < audible.sum() < 65
    plain[:, :13] -= plain[audible, :13].mean(axis=0)
    found = elocute.mfcc(samples, sample_rate=16000, deltas=True, remove_mean=True)
    assert_allclose(found, plain, atol=1e-3)


def test_silence_less_its_mean_is_zero():
    found = elocute.mfcc(np.zeros(4000, np.int16), sample_rate=16000, remove_mean=True)
    assert_allclose(found, 0, atol=1e-4)
