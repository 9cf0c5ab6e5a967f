"""The training recordings, aligned and cut to the length of a learner's sentence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute.audio import load
from elocute.batch import Row, read_manifest
from elocute.models.loading import load_model
from elocute.recognition.graphs import Take
from elocute.recognition.prompt import Prompt

RATE, SHIFT = 16000, 160
FOLDS = 4
Kind: TypeAlias = Literal["learners", "native", "an4"]
KINDS: tuple[Kind, ...] = ("learners", "native", "an4")
Align: TypeAlias = Callable[[NDArray[np.int16], Prompt], list[Take]]

# Native readers have no ratings. They stand at the top of each scale.
_NATIVE_SENTENCE = {"accuracy": 9.8, "fluency": 9.6, "prosody": 9.6, "overall": 9.7}
_COLUMNS = {"accuracy": "accuracy", "fluency": "fluency", "prosody": "prosodic", "overall": "total"}
_MARGIN = 40  # frames of silence that an excerpt keeps, at most, on each side


@dataclass(frozen=True)
class RatedWord:
    """Ratings are out of 10 for the word and out of 2 for its phones."""

    text: str
    phones: tuple[str, ...]
    spans: NDArray[np.int32]  # [phones, 2], in frames
    rating: float
    phone_ratings: tuple[float, ...]


@dataclass(frozen=True)
class Clip:
    """`sentence` holds the ratings out of 10 that are known for the whole clip."""

    kind: Kind
    speaker: str
    age: int | None
    fold: int
    samples: NDArray[np.int16]
    words: tuple[RatedWord, ...]
    sentence: dict[str, float]

    def excerpt(self, first: int, stop: int) -> "Clip":
        """Some of the words. A learner's sentence ratings do not carry over to them."""
        words = self.words[first:stop]
        before = self.words[first - 1].spans[-1, 1] if first else 0
        after = self.words[stop].spans[0, 0] if stop < len(self.words) else len(self.samples)
        start = max(before, words[0].spans[0, 0] - _MARGIN)
        end = min(after, words[-1].spans[-1, 1] + _MARGIN)
        return replace(
            self,
            # A frame's window is centred a little over one shift past its start.
            samples=self.samples[start * SHIFT : (end + 1) * SHIFT].copy(),
            words=tuple(replace(word, spans=word.spans - start) for word in words),
            sentence=self.sentence if self.kind == "native" else {},
        )


def read_rows(data: Path) -> list[tuple[Kind, int, Row]]:
    """Every `fit` recording with its fold. All of a speaker's recordings share a fold."""
    rows = []
    for kind in KINDS:
        manifest = read_manifest(data / kind / "fit.jsonl")
        # Dealing the speakers out by age gives each fold its share of children.
        speakers = sorted({(row.fields.get("age", 0), row.fields["speaker"]) for row in manifest})
        fold_of = {speaker: i % FOLDS for i, (_, speaker) in enumerate(speakers)}
        rows += [(kind, fold_of[row.fields["speaker"]], row) for row in manifest]
    return rows


def read_clip(kind: Kind, fold: int, row: Row, align: Align) -> Clip:
    """Decode and align one recording."""
    samples = np.clip(load(row.audio, None, RATE).samples * 32768, -32768, 32767).astype(np.int16)
    rated = row.fields.get("words")
    prompt = Prompt(row.text, rated and [word["phones"] for word in rated])
    words, names = [], load_model().phones
    for i, take in enumerate(align(samples, prompt)):
        phones = tuple(names[segment.phone] for segment in take.segments)
        words.append(
            RatedWord(
                prompt.tokens[i].text,
                phones,
                np.array([(segment.start, segment.end) for segment in take.segments], np.int32),
                rated[i]["accuracy"] if rated else 10,
                tuple(rated[i]["phones_accuracy"]) if rated else (2.0,) * len(phones),
            )
        )
    sentence = {name: row.fields[column] for name, column in _COLUMNS.items()} if rated else {}
    sentence = _NATIVE_SENTENCE if kind == "native" else sentence
    return Clip(
        kind, row.fields["speaker"], row.fields.get("age"), fold, samples, tuple(words), sentence
    )


def sentence_sized(clip: Clip, random: np.random.Generator) -> Iterator[Clip]:
    """Cut a native passage into pieces of 4 to 16 words, at its longest pauses.

    Otherwise length alone would tell native readers from learners.
    """
    if clip.kind != "native":
        yield clip
        return
    pauses = [0, *(b.spans[0, 0] - a.spans[-1, 1] for a, b in pairwise(clip.words))]
    first = 0
    while len(clip.words) - first > (longest := int(random.integers(8, 17))):
        choices = range(first + 4, min(first + longest, len(clip.words) - 3))
        stop = max(choices, key=pauses.__getitem__)
        yield clip.excerpt(first, stop)
        first = stop
    yield clip.excerpt(first, len(clip.words))
