"""Keep a corpus's features and pronunciations on disk, in pieces for workers to take."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from elocute import _engine
from elocute.batch import Row
from elocute.errors import AudioError, ManifestError
from elocute.lexicon import SpokenWord
from elocute.models import mapped
from elocute.models.parameters import Floats, Integers
from elocute.recognition.graphs import sentence_graph
from elocute.recognition.listener import Listener
from elocute.recognition.speech import speech_mask
from elocute.results import Seconds
from elocute.training.acoustic.labels import first_states
from elocute.training.acoustic.transcripts import Transcript, usual_phones

Item: TypeAlias = tuple[Row, Transcript]

MAX_MINUTES = 20  # per recording
_KIND = "features"
# In phones. Each shard costs a set of statistics, so they grow once there are enough to share out.
_SMALL_SHARD, _LARGE_SHARD, _ENOUGH_SHARDS = 500, 10_000, 16


class Utterance(NamedTuple):
    id: str
    transcript: Transcript
    features: _engine.Frames
    first_states: Integers


class Contents(NamedTuple):
    """A shard's recordings by id: how long the usable ones last, and why the rest are not."""

    durations: dict[str, Seconds]
    unusable: dict[str, str]


def divide(items: Sequence[Item]) -> list[Sequence[Item]]:
    """Deal the rows out. The workers have no say, so the sums always add up in the same order."""
    phones = sum(len(usual_phones(transcript)) for _, transcript in items)
    count = max(1, min(phones // _SMALL_SHARD, _ENOUGH_SHARDS), phones // _LARGE_SHARD)
    return [items[first::count] for first in range(min(count, len(items)))]


def extract(model: Path, task: tuple[Sequence[Item], Path | None]) -> Contents:
    """Hear the rows as a decoder with this model would, and write their shard if it has a path."""
    items, path = task
    if path and path.exists():
        return Contents(*mapped.load(path, _KIND).settings["contents"])
    listener = Listener(model)
    contents, index, features, states = Contents({}, {}), [], [], []
    for row, transcript in items:
        try:
            contents.durations[row.id], values, firsts = _hear(listener, row, transcript)
        except (AudioError, ManifestError) as error:
            contents.unusable[row.id] = str(error)
        else:
            index.append((row.id, len(firsts), transcript))
            features.append(values)
            states.append(firsts)
    if path:
        arrays = {"features": np.hstack(features), "states": np.hstack(states)} if index else {}
        mapped.save(path, _KIND, {"contents": contents, "index": index}, arrays)
    return contents


def read(path: Path) -> Iterator[Utterance]:
    settings, arrays = mapped.load(path, _KIND)
    end = 0
    for name, frames, words in settings["index"]:
        span = slice(end, end := end + frames)
        transcript = [[tuple(SpokenWord(*part) for part in way) for way in ways] for ways in words]
        features = _engine.Frames(arrays["features"][:, span])
        yield Utterance(name, transcript, features, arrays["states"][span])


def _hear(listener: Listener, row: Row, transcript: Transcript) -> tuple[Seconds, Floats, Integers]:
    if row.problem:
        raise ManifestError(row.problem)
    heard, model = listener.hear(row.audio, None), listener.model
    features, speech = heard.observation.features, speech_mask(heard.observation)
    if heard.duration > 60 * MAX_MINUTES:
        raise AudioError(f"it is over the limit of {MAX_MINUTES} minutes: cut it into sentences")
    if not speech.any():
        raise AudioError("it holds no speech")
    if features.frames < sentence_graph(model, transcript).graph.fewest_frames:
        raise AudioError(f"it lasts {heard.duration:.2f} s, which is too short for its text")
    return heard.duration, features.array, first_states(model, speech, row.fields.get("labels"))
