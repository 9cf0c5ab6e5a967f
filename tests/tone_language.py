"""Speech in a language whose phones are tones."""

import numpy as np

HERTZ = {"A": 500, "B": 1300, "C": 3100, "SIL": 0}


def tones(phones, seconds=0.2):
    hertz = np.repeat([HERTZ[phone] for phone in phones.split()], int(seconds * 16000))
    samples = 0.2 * np.sin(2 * np.pi * hertz / 16000 * np.arange(len(hertz)))
    return (samples + np.random.default_rng(0).normal(0, 0.01, len(hertz))).astype(np.float32)
