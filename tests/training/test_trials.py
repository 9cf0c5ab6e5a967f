"""Altered prompts carry the ratings that their planted errors deserve."""

import numpy as np
import pytest

from elocute import demo
from elocute.batch import Row
from elocute.recognition.graphs import sentence_graph
from elocute.recognition.listener import Listener
from elocute.scoring.learned.ear import Ear, shipped_frame_model
from elocute.training.scoring.clips import read_clip
from elocute.training.scoring.examples import run_trial
from elocute.training.scoring.trials import trials


@pytest.fixture(scope="module")
def listener():
    return Listener()


@pytest.fixture(scope="module")
def clip(listener):
    def align(samples, prompt):
        graph = sentence_graph(listener.model, prompt.readings(listener.lexicon))
        return listener.force(graph, listener.hear(samples, 16000))

    return read_clip("native", 0, Row("demo", demo.AUDIO, demo.SAID, {"speaker": "voice"}), align)


@pytest.fixture(scope="module")
def altered(clip):
    random = np.random.default_rng(0)
    made = [trial for _ in range(20) for trial in trials(clip, [clip], random)]
    return [trial for trial in made if trial.variant == "altered" and trial.clip is clip]


def test_only_changed_words_lose_their_rating(clip, altered):
    assert len(altered) == 40
    for trial in altered:
        changed = [
            slot.phones != word.phones for slot, word in zip(trial.slots, clip.words, strict=True)
        ]
        assert [slot.rating < 10 for slot in trial.slots] == changed
        assert (trial.sentence["overall"] < clip.sentence["overall"]) == any(changed)


def test_targets_line_up_with_the_evidence(listener, altered):
    ear, random = Ear(listener, shipped_frame_model()), np.random.default_rng(0)
    examples = [run_trial(ear, trial, random) for trial in altered]
    targets = np.concatenate([example.targets["phone"][0] for example in examples])
    # The top bin's share of the frames, which is high where the expected phone was said.
    sure = np.concatenate(
        [e.evidence.histograms[:, -1] / e.evidence.histograms.sum(axis=1) for e in examples]
    )
    assert 10 * sure[targets == 0].mean() < sure[targets == 1].mean()
