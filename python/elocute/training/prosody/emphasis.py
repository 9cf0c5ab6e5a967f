"""Fit the shipped prominence model, for want of human labels, to resynthesised emphasis."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from elocute.prosody.function_words import ENGLISH
from elocute.prosody.prominence import FILE, ProminenceModel
from elocute.prosody.tracks import RATE
from elocute.recognition.aligner import Aligner
from elocute.training.prosody.classifiers import fit_perceptron
from elocute.training.prosody.prominence import Example, measure, prepare
from elocute.training.prosody.readings import sentences
from elocute.training.prosody.resynthesis import Voice

# The least and the most emphasis: decibels, the factor on duration, and semitones.
_WEAKEST, _STRONGEST = (2, 1.1, 1.5), (8, 1.6, 6)
_FUNCTION_WORD_ODDS = 0.3  # of being the one emphasised, beside a content word


def rebuild(data: Path, output: Path) -> None:
    norms, moments, words = prepare(list(examples(data)), ())
    classifier = fit_perceptron(words.features, words.labels, balance=True)
    ProminenceModel(norms, moments, classifier).save(output / FILE)


def examples(data: Path) -> Iterator[Example]:
    """Each counts as a speaker of its own, since a score, too, has only one recording to go by."""
    random, aligner = np.random.default_rng(0), Aligner()
    for name, every, copies in ("native", 1, 3), ("learners", 5, 2):
        for number, sentence in enumerate(sentences(data / name / "fit.jsonl", every)):
            words, voice = sentence.words, Voice(sentence.samples)
            odds = np.array(
                [_FUNCTION_WORD_ODDS if w.text.lower() in ENGLISH else 1 for w in words]
            )
            for chosen in random.choice(len(words), copies, p=odds / odds.sum()):
                samples = voice.emphasised(words[chosen], *random.uniform(_WEAKEST, _STRONGEST))
                labels = [i == chosen for i in range(len(words))]
                example = measure(aligner, samples, sentence.text, labels, RATE)
                yield replace(example, speaker=f"{name} {number} {chosen}")
