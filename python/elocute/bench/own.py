"""Drive elocute as a user would: samples and plain text in, a whole result out."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import elocute
from elocute.bench.race import RATE, Clip, Driver
from elocute.scoring.scorer import MethodName


class Scoring(Driver):
    def __init__(self, method: MethodName | None = None) -> None:
        self._scorer = elocute.Scorer(method)

    def __call__(self, clip: Clip) -> elocute.Result:
        return self._scorer.score(clip.values, clip.text, sample_rate=RATE)


class Aligning(Driver):
    def __init__(self) -> None:
        self._aligner = elocute.Aligner()

    def __call__(self, clip: Clip) -> elocute.Alignment:
        return self._aligner.align(clip.values, clip.text, sample_rate=RATE)


class Recognising(Driver):
    """`width` multiplies the default beam."""

    def __init__(self, words: Path | None, lm: Path | None, width: float = 1) -> None:
        self._recognizer = elocute.Recognizer(words=words, lm=lm)
        decoding = self._recognizer.decoding
        self._recognizer.decoding = replace(decoding, beam=width * decoding.beam)

    def __call__(self, clip: Clip) -> str:
        return self._recognizer.recognize(clip.values, sample_rate=RATE).text


class Cepstra(Driver):
    def __call__(self, clip: Clip) -> NDArray[np.float32]:
        return elocute.mfcc(clip.values, sample_rate=RATE)
