"""pocketsphinx as a peer: its alignments and cepstra, for tests and benchmarks to compare with."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from pocketsphinx import Decoder

from elocute.audio import load


class Span(NamedTuple):
    """A word or a phone, with its times in seconds."""

    name: str
    start: float
    end: float
    phones: tuple["Span", ...] = ()


class SphinxAligner:
    """Word and phone alignment as pocketsphinx documents it. Samples are int16; one thread only."""

    def __init__(self, **settings):
        self._decoder = Decoder(lm=None, bestpath=False, loglevel="FATAL", **settings)

    def knows(self, text):
        """Whether its dictionary has every word."""
        return all(map(self._decoder.lookup_word, text.lower().split()))

    def align(self, samples, text):
        """The words without the pauses, after both passes, or None if it finds no alignment."""
        decoder = self._decoder
        decoder.set_align_text(text.lower())
        try:
            _decode(decoder, samples)
            decoder.set_alignment()
            _decode(decoder, samples)
        except RuntimeError:
            return None
        rate = decoder.config["frate"]

        def span(entry, phones=()):
            end = entry.start + entry.duration
            return Span(entry.name.partition("(")[0], entry.start / rate, end / rate, phones)

        return [
            span(word, tuple(map(span, word)))
            for word in decoder.get_alignment()
            if not word.name.startswith(("<", "[", "+"))
        ]


def int16_samples(audio):
    """A file as the 16 kHz samples that pocketsphinx takes."""
    return (load(audio, None, 16000).samples * 32768).round().clip(-32768, 32767).astype(np.int16)


def sphinx_cepstra(samples, model):
    """The [frames, 13] cepstra of int16 samples, under the settings in a model's folder."""
    with TemporaryDirectory() as folder:
        decoder = Decoder(hmm=str(model), lm=None, dict=None, mfclogdir=folder, loglevel="FATAL")
        decoder.set_align_text("<sil>")
        _decode(decoder, samples)
        (log,) = Path(folder).iterdir()
        return np.fromfile(log, ">f4", offset=4).reshape(-1, 13)


def _decode(decoder, samples):
    decoder.start_utt()
    decoder.process_raw(samples.tobytes(), full_utt=True)
    decoder.end_utt()
