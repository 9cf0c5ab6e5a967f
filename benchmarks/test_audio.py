"""The figures of docs/audio.md: what loading costs, call after call. These only report figures."""

import time
import timeit

import numpy as np
import pytest

from audio_files import babble, encode
from elocute.audio import load, quality_warnings

RATE = 16000


def pcm(rate):
    return (babble(4, rate) * 32767).astype(np.int16)


INPUTS = {
    "float32 array": lambda: (babble(4), RATE),
    "int16 array": lambda: (pcm(RATE), RATE),
    "stereo int16 array at 48 kHz": lambda: (np.stack([pcm(48000)] * 2, axis=1), 48000),
    "WAV": lambda: (encode(pcm(RATE)), None),
    "FLAC": lambda: (encode(pcm(RATE), kind="flac"), None),
    "Ogg Opus": lambda: (encode(pcm(RATE), kind="ogg"), None),
}


def best_milliseconds(job):
    return 1000 * min(timeit.repeat(job, timer=time.process_time, number=1, repeat=60))


@pytest.mark.parametrize("name", INPUTS)
def test_loading(figure, name):
    audio, rate = INPUTS[name]()
    figure(f"ms to load 4 s: {name}", best_milliseconds(lambda: load(audio, rate, RATE)))


def test_warnings(figure):
    recording = load(babble(4), RATE, RATE)
    figure("ms for the warnings of 4 s", best_milliseconds(lambda: quality_warnings(recording)))
