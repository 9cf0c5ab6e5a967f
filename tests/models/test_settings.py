"""`feat.params` reads the same however it was typed, or is refused with the cause."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from elocute import ModelError, _engine
from elocute.models.front_end import FrontEndSettings
from elocute.models.loading import load_model
from elocute.models.sphinx.settings import read_settings
from sphinx_files import write_model


@pytest.mark.parametrize(
    "text",
    [
        "-nfilt 25\n-transform dct\n-remove_dc yes\n-samprate 8000\n",
        "\ufeff-nfilt 25\r\n\r\n-transform dct\r\n-remove_dc yes\r\n-samprate 8000",
        "-NFILT\t25  -Transform DCT -remove_dc True -samprate 8000.0",
        "# telephone\r-nfilt 25 # fewer\r-transform dct\r-remove_dc 1\r-samprate 8e3\r",
        "-nfilt 25 -transform dct -remove_dc yes -samprate 8000 -nfilt 25",
        "-nfilt 25 -transform dct -remove_dc yes -samprate 8000 -agc none -model ptm -dither yes",
        "-nfilt 25 -transform dct -remove_dc yes -samprate 8000 -logspec false -warp_params 1",
    ],
)
def test_spelling_and_a_decoders_own_habits_make_no_difference(tmp_path, text):
    (tmp_path / "feat.params").write_bytes(text.encode())
    expected = FrontEndSettings(filters=25, transform="dct", remove_dc=True, sample_rate=8000)
    assert read_settings(tmp_path / "feat.params") == expected


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("", "expected pairs"),
        ("-nfilt", "expected pairs"),
        ("nfilt 25", "expected pairs"),
        ("-nfilts 25", "-nfilts 25. is not supported"),
        ("-agc max", "-agc max. is not supported"),
        ("-nfilt 25 -nfilt 40", "-nfilt twice"),
        ("-nfilt many", "not a value for -nfilt"),
        ("-nfilt 25.5", "not a value for -nfilt"),
        ("-nfilt inf", "not a value for -nfilt"),
        ("-alpha 0,97", "not a value for -alpha"),
        ("-remove_dc maybe", "not a value for -remove_dc"),
        ("-cmn no", "mean normalisation 'no'"),
        ("-transform fft", "transform 'fft'"),
        ("-feat 2s", "feature type '2s'"),
        ("-feat 1s_c", "13 features"),
        ("-svspec 0-99999999999", "streams"),
        ("-svspec 0-12/", "streams"),
        ("-svspec 0-38,9-2", "streams"),
        ("-ncep 1e9", "out of range"),
        ("-nfilt 1e9", "out of range"),
        ("-lifter 1e300", "out of range"),
        ("-samprate 0", "out of range"),
        ("-frate 0", "out of range"),
        ("-wlen nan", "out of range"),
        ("-alpha nan", "out of range"),
        ("-wlen 0.005", "frame shift"),
        ("-nfft 256", "FFT size"),
        ("-nfft 1e30", "FFT size"),
        ("-upperf 9000", "half the sample rate"),
        ("-nfilt 200", "narrower than an FFT bin"),
    ],
)
def test_settings_that_cannot_be_followed_are_refused(tmp_path, settings, complaint):
    with pytest.raises(ModelError, match=complaint):
        load_model(write_model(tmp_path, settings=settings))


def test_as_in_sphinx_the_variance_is_normalised_only_with_the_mean():
    samples = np.random.default_rng(0).normal(0, 0.1, 4000)
    front_end = FrontEndSettings(mean_normalisation="none", unit_variance=True).build()
    observed = front_end.observe(samples, _engine.ObserveOptions()).features.array
    assert_array_equal(observed[:13], front_end.cepstra(samples).array)
