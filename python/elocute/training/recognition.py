"""Rebuild what recognition ships: the default model's priors, and the confidence weights.

python -m elocute.training.recognition CORPORA python/elocute/data
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import numpy as np

from elocute.audio import load
from elocute.audio.recording import Samples
from elocute.batch import Row, read_manifest
from elocute.extras import needing
from elocute.models import loading, store, trained
from elocute.models.acoustic import AcousticModel
from elocute.recognition import confidence
from elocute.recognition.aligner import Aligner
from elocute.recognition.listener import Listener
from elocute.recognition.recognizer import Recognizer, cautious_normalisation
from elocute.training.trust import measure_phones

with needing("train"):
    from sklearn.linear_model import LogisticRegression

RATE = 16000
_PAUSE, _MARGIN = 0.08, 0.2  # seconds
_LIST_SIZES = 10, 100, 1000, 10000


class Clip(NamedTuple):
    samples: Samples
    text: str


def cut_words(rows: Sequence[Row]) -> Iterator[Clip]:
    """Words said before a pause, and so much as they are alone. Rated ones must be faultless."""
    aligner = Aligner()
    for row in rows:
        samples = load(row.audio, None, RATE).samples
        words = aligner.align(samples, row.text, sample_rate=RATE).words
        times = [(word.start or 0, word.end or 0) for word in words]
        edges = [0, *(time for pair in times for time in pair), len(samples) / RATE]
        marks = [word["accuracy"] for word in row.fields.get("words", ())] or [10] * len(words)
        for i, (word, mark) in enumerate(zip(words, marks, strict=True)):
            before, start, end, after = edges[2 * i : 2 * i + 4]
            if after - end > _PAUSE and end - start > 0.3 and mark == 10 and not word.guessed:
                first, last = max(before, start - _MARGIN), min(after, end + _MARGIN)
                yield Clip(samples[int(first * RATE) : int(last * RATE)].copy(), word.text.lower())


def save_priors(rows: Sequence[Row], folder: Path) -> AcousticModel:
    listener, aligner = Listener(), Aligner()
    means, utterances = [], []
    for row in rows:
        heard = listener.hear(row.audio, None)
        words = aligner.align(heard.recording.samples, row.text, sample_rate=RATE).words
        means.append(heard.observation.mean)
        phones = [phone.phone for word in words for phone in word.phones]
        utterances.append((heard.observation.features, phones))
    measured = np.mean(means, axis=0), *measure_phones(listener.model, utterances)
    settings = {n: list(map(float, m)) for n, m in zip(trained.MEASURED, measured, strict=True)}
    store.save(folder / loading.PRIORS_FILE, loading.PRIORS_KIND, settings, {})
    return replace(listener.model, prior_mean=tuple(settings["prior_mean"]))


def judged(
    recognizer: Recognizer, clip: Clip, model: AcousticModel
) -> Iterator[tuple[confidence.Floats, bool]]:
    """Each recognised word's measures, and whether it is right."""
    heard = recognizer.listener.hear(clip.samples, RATE, cautious_normalisation(model))
    if decoded := recognizer.decoding.decode(heard.observation, 1):
        names = [recognizer.decoding.language.words[found.word] for found in decoded.found]
        matcher = SequenceMatcher(None, names, clip.text.lower().split(), False)
        right = {a + i for a, _, size in matcher.get_matching_blocks() for i in range(size)}
        for i, measures in enumerate(confidence.measures(decoded.found, decoded.yardstick)):
            yield measures, i in right


def closed_examples(
    clips: Sequence[Clip], everyday: list[str]
) -> Iterator[tuple[Recognizer, Clip]]:
    """Lists of several sizes. A quarter of the clips are not on theirs."""
    chance = random.Random(0)
    for size in _LIST_SIZES:
        count = min(size, 400)
        for _ in range(400 // count):
            listed = chance.sample(clips, count)
            words = [clip.text for clip in listed] + chance.sample(everyday, size - count)
            recognizer = Recognizer(words=words)
            yield from ((recognizer, clip) for clip in listed + chance.sample(clips, count // 3))


def save_confidence(
    passages: Sequence[Row], clips: Sequence[Clip], model: AcousticModel, folder: Path
) -> None:
    english = Recognizer()
    everyday = [word for word in english.decoding.language.words if word.isalpha()]
    trials = {
        "closed": closed_examples(clips, everyday),
        "open": ((english, Clip(load(r.audio, None, RATE).samples, r.text)) for r in passages),
    }
    weights = {}
    for name, examples in trials.items():
        measures, right = zip(*(pair for e in examples for pair in judged(*e, model)), strict=True)
        fitted = LogisticRegression(max_iter=1000).fit(measures, right)
        weights[name] = np.r_[fitted.intercept_, fitted.coef_[0]]
    store.save(folder / confidence.FILE, confidence.KIND, {}, weights)


def main(corpora: Path, folder: Path) -> None:
    native, learners = (
        read_manifest(corpora / name / "fit.jsonl") for name in ("native", "learners")
    )
    model = save_priors(native[::5] + learners[::10], folder)
    save_confidence(native[::16], list(cut_words(native[::3] + learners[::8])), model, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds native/ and learners/")
    parser.add_argument("folder", type=Path, help="for the two weight files")
    main(**vars(parser.parse_args()))
