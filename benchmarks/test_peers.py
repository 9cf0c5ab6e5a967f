"""Speed on one core beside pocketsphinx and kaldi-native-fbank, from samples in memory."""

from functools import partial

import kaldi_native_fbank as knf
import numpy as np
import pytest

import elocute
from peers import SphinxAligner

RATE = 16000


def ours(method):
    call = elocute.Aligner().align if method == "align" else elocute.Scorer(method).score
    return partial(call, sample_rate=RATE)


CONTESTANTS = {
    "pocketsphinx": lambda: SphinxAligner().align,
    "elocute, alignment": partial(ours, "align"),
    "elocute, default score": partial(ours, "learned"),
    "elocute, posterior score": partial(ours, "posterior"),
    "elocute, N-best score": partial(ours, "nbest"),
}


@pytest.fixture(scope="module", params=["sentences", "passages"])
def readable(request):
    """The recordings whose words pocketsphinx knows."""
    knows = SphinxAligner().knows
    inputs = [pair for pair in request.getfixturevalue(request.param) if knows(pair[1])]
    return request.param, inputs


@pytest.mark.parametrize("name", CONTESTANTS)
def test_against_alignment_of_words_and_phones(race, readable, name):
    kind, (first, *inputs) = readable
    job = CONTESTANTS[name]()
    job(*first)  # loads whatever is loaded lazily
    race(f"{kind}: aligning and scoring", name, job, inputs)


def kaldi_mfcc(samples, _text):
    """With the default model's sizes. Lists are its quickest way in."""
    options = knf.MfccOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = 25
    extractor = knf.OnlineMfcc(options)
    extractor.accept_waveform(RATE, samples.astype(np.float32).tolist())
    extractor.input_finished()
    return np.stack([extractor.get_frame(i) for i in range(extractor.num_frames_ready)])


def our_mfcc(samples, _text):
    return elocute.mfcc(samples, sample_rate=RATE)


@pytest.mark.parametrize(
    ("name", "job"), [("kaldi-native-fbank", kaldi_mfcc), ("elocute", our_mfcc)]
)
def test_mfcc(race, sentences, name, job):
    job(*sentences[0])
    race("sentences: MFCC", name, job, sentences)
