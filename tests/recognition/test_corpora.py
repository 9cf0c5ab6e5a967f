"""Alignment of real recordings."""

import os

import numpy as np
import pytest

from elocute import Aligner, demo, mfcc
from elocute.bench.clips import int16_samples
from elocute.bench.sphinx import SphinxAligner, sphinx_cepstra
from elocute.models.loading import load_model


def test_every_learners_recording_aligns(corpus):
    aligner, rows = Aligner(), corpus("learners/dev")
    assert len(rows) == 500
    for row in rows:
        found = aligner.align(row["audio"], row["text"])
        assert len(found.words) == len(row["text"].split()), row["id"]
        assert all(0 <= word.start < word.end <= found.duration for word in found.words), row["id"]


def test_word_boundaries_lie_within_30_ms_of_pocketsphinxs(corpus, figure):
    """Takes every tenth passage that is in the dictionary, or all with ELOCUTE_WHOLE_CORPUS=1."""
    aligner, peer = Aligner(), SphinxAligner()
    rows = [row for row in corpus("native/dev") if peer.knows(row["text"])]
    rows = rows if os.environ.get("ELOCUTE_WHOLE_CORPUS") else rows[::10]
    gaps, compared = [], 0
    for row in rows:
        samples = int16_samples(row["audio"])
        ours = aligner.align(samples, row["text"], sample_rate=16000).words
        if theirs := peer.align(samples, row["text"]):
            compared += 1
            for one, other in zip(ours, theirs, strict=True):
                gaps += [one.start - other.start, one.end - other.end]
    share = np.mean(np.abs(gaps).round(3) <= 0.03)
    assert compared >= 0.9 * len(rows)
    assert (
        figure(f"word boundaries within 30 ms of pocketsphinx, {compared} passages", share) >= 0.9
    )


def test_a_model_of_another_language_behaves_as_in_pocketsphinx(data):
    folder, samples = data / "spanish-model", int16_samples(demo.AUDIO)
    assert load_model(folder).name.startswith("custom-")
    cepstra = mfcc(samples, sample_rate=16000, model=folder)
    assert cepstra == pytest.approx(sphinx_cepstra(samples, folder), abs=0.01)
    opening, text = samples[:20000], "y quien si"  # the Spanish that sounds like "We can see"
    ours = Aligner(model=folder).align(opening, text, sample_rate=16000).words
    theirs = SphinxAligner(hmm=str(folder), dict=str(folder / "es.dict")).align(opening, text)
    assert [word.start for word in ours] == pytest.approx([w.start for w in theirs], abs=0.035)
