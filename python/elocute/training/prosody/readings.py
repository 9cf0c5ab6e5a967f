"""Sentences from the training corpora, decoded and aligned, for the shipped weights' recipes."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from elocute.audio import load
from elocute.audio.recording import Samples
from elocute.batch import read_manifest
from elocute.prosody.tracks import RATE
from elocute.recognition.aligner import Aligner
from elocute.results import Word

_FEWEST_WORDS, _MOST_WORDS = 6, 14


class Sentence(NamedTuple):
    samples: Samples
    text: str
    speaker: str
    words: tuple[Word, ...]


def sentences(manifest: Path, every: int = 1) -> Iterator[Sentence]:
    """Every so-manyth recording. A long passage is cut short at a pause."""
    aligner = Aligner()
    for row in read_manifest(manifest)[::every]:
        samples, text = load(row.audio, None, RATE).samples, row.text
        words = aligner.align(samples, text, sample_rate=RATE).words
        if len(words) > _MOST_WORDS:
            gaps = {
                i: (words[i - 1].end or 0, words[i].start or 0)
                for i in range(_FEWEST_WORDS, _MOST_WORDS + 1)
            }
            count = max(gaps, key=lambda i: gaps[i][1] - gaps[i][0])
            samples = samples[: round((sum(gaps[count]) / 2 + 0.01) * RATE)]
            text, words = text[: words[count - 1].span[1]], words[:count]
        yield Sentence(samples, text, str(row.fields["speaker"]), words)
