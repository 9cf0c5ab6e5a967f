"""A model of the tone language."""

import numpy as np
import pytest

from elocute import mfcc
from sphinx_files import CODEBOOK_OF_SENONE, PHONES, SENONES, Mixtures, write_model
from tone_language import tones

SETTINGS = "-feat 1s_c -cmn none"


@pytest.fixture(scope="session")
def tone_model(tmp_path_factory):
    front_end = write_model(tmp_path_factory.mktemp("front_end"))
    means = [mfcc(tones(p), sample_rate=16000, model=front_end).mean(axis=0) for p in PHONES]
    means = np.array(means)[:, None]
    codes = np.zeros((SENONES, 1, 1), int)
    mixtures = Mixtures([means], [np.full_like(means, 0.05)], codes, CODEBOOK_OF_SENONE["tied"])
    return write_model(tmp_path_factory.mktemp("tones"), mixtures, settings=SETTINGS)
