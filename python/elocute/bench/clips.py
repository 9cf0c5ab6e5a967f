"""Decode the recordings of a race beforehand, and choose among them.

The shipped samples are synthetic: Piper's voice en_US-ljspeech-medium, as for `elocute.demo`.
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from elocute import demo
from elocute.audio import Audio, load
from elocute.batch import Row
from elocute.bench.race import RATE, Clip
from elocute.errors import AudioError, TextError
from elocute.recognition.listener import Listener
from elocute.recognition.prompt import Prompt
from elocute.training.ratings import has_marks, read_ratings
from elocute.training.transcription import comparable

Item = TypeVar("Item")

SAMPLES = demo.AUDIO.parent / "samples" / "samples.jsonl"


def int16_samples(audio: Audio) -> NDArray[np.int16]:
    """A file as the samples that every peer takes."""
    return (load(audio, None, RATE).samples * 32768).round().clip(-32768, 32767).astype(np.int16)


def clip_of(audio: Audio, text: str, mark: float | None = None) -> Clip:
    samples = int16_samples(audio)
    return Clip(samples, len(samples) / RATE, text, tuple(comparable(text)), mark)


def read_clips(rows: Sequence[Row]) -> tuple[list[Clip], dict[str, str]]:
    """The rows that can be read and said, and by id the errors of the others."""
    lexicon = Listener().lexicon
    ratings = read_ratings(rows) if has_marks(rows) else []
    marks = {rating.row.id: rating.overall for rating in ratings}
    clips, failures = [], {}
    for row in rows:
        if row.problem:
            failures[row.id] = row.problem
            continue
        try:
            Prompt(row.text).readings(lexicon)
            clips.append(clip_of(row.audio, row.text, marks.get(row.id)))
        except (AudioError, TextError) as error:
            failures[row.id] = str(error)
    return clips, failures


def evenly(items: Sequence[Item], count: int | None) -> list[Item]:
    """At most `count` of them, evenly spaced."""
    if count is None or count >= len(items):
        return list(items)
    return [items[place * len(items) // count] for place in range(count)]


def lasting(clips: Sequence[Clip], seconds: float) -> list[Clip]:
    """Evenly spaced clips that last about this long together: one at least, and all at most."""
    return evenly(clips, max(1, round(len(clips) * seconds / duration(clips))))


def duration(clips: Iterable[Clip]) -> float:
    return sum(clip.seconds for clip in clips)
