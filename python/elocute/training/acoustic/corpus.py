"""Check a corpus, and turn it into shards of features."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from elocute.batch import Row, read_manifest
from elocute.errors import ManifestError
from elocute.files import StrPath
from elocute.models.dictionary import Pronunciation
from elocute.recognition.listener import Listener
from elocute.training.acoustic import shards
from elocute.training.acoustic.records import Coverage
from elocute.training.acoustic.transcripts import Transcriber, Transcript, usual_phones
from elocute.training.acoustic.workers import Workers

Manifest: TypeAlias = StrPath | Iterable[Row]


class Corpus(NamedTuple):
    coverage: Coverage
    transcripts: list[Transcript]  # of the usable recordings
    guessed: dict[str, tuple[Pronunciation, ...]]
    shards: list[Path]


def read_rows(manifest: Manifest) -> list[Row]:
    """The rows, with only the field that training reads."""
    rows = read_manifest(manifest) if isinstance(manifest, str | os.PathLike) else list(manifest)
    if not (rows and all(isinstance(row, Row) for row in rows)):
        raise ManifestError("training needs the path of a manifest, or one or more `Row`s")
    name, uses = Counter(row.id for row in rows).most_common(1)[0]
    if uses > 1:
        raise ManifestError(f"two rows have the id {name!r}")
    return [replace(row, fields={"labels": row.fields.get("labels")}) for row in rows]


def prepare(
    rows: Sequence[Row],
    model: Path,
    guess: bool,
    workers: Workers,
    shard: Callable[[int], Path] | None = None,
) -> Corpus:
    """Read the rows with the model in this folder. `shard` says where to keep the features."""
    listener = Listener(model)
    transcriber = Transcriber(listener.lexicon, guess)
    items = transcriber.transcribe(rows)
    tasks = [(part, shard(i) if shard else None) for i, part in enumerate(shards.divide(items))]
    durations, unusable = shards.Contents({}, {})
    for contents in workers.map(partial(shards.extract, model), tasks):
        durations |= contents.durations
        unusable |= contents.unusable
    transcripts = [transcript for row, transcript in items if row.id in durations]
    phones = Counter(phone for transcript in transcripts for phone in usual_phones(transcript))
    words = Counter(part.text for text in transcripts for ways in text for part in ways[0])
    guessed = {word: ways for word, ways in sorted(transcriber.guessed.items()) if word in words}
    coverage = Coverage(
        len(durations),
        round(sum(durations.values()), 2),
        {phone: phones[phone] for phone in listener.model.speech_phones},
        dict(words.most_common()),
        len(listener.lexicon.dictionary),
        {word: " ".join(ways[0]) for word, ways in guessed.items()},
        {row.id: unusable[row.id] for row in rows if row.id in unusable},
    )
    return Corpus(coverage, transcripts, guessed, [path for _, path in tasks if path])
