"""The race, the probes and the judges, on entrants whose cost and answers are known."""

import time
from functools import partial

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from elocute import AudioError, ElocuteError, _engine, demo
from elocute.bench import accuracy, contests, mixtures, own
from elocute.bench.clips import clip_of, evenly
from elocute.bench.probe import probe
from elocute.bench.race import Clip, Driver, Entrant, race
from elocute.bench.run import measure


def clip(text, seconds=1.0):
    return Clip(np.zeros(1), seconds, text, tuple(text.lower().split()))


class Busy(Driver):
    """Spends `cost` of the processor on each second of audio, and sleeps besides."""

    def __init__(self, cost, log):
        self.cost, self.log = cost, log

    def __call__(self, clip):
        self.log.append((self.cost, clip.text))
        if clip.text == "bad":
            raise AudioError("refused")
        time.sleep(0.02)
        end = time.process_time() + self.cost * clip.seconds
        while time.process_time() < end:
            pass
        return clip.text


def test_entrants_take_turns_and_the_lead_rotates():
    log = []
    entrants = [Entrant(str(cost), partial(Busy, cost, log)) for cost in (0, 1e-9)]
    laps = race(entrants, [clip("a", 6), clip("bad", 6), clip("c", 10)], clip("warm"))
    assert [text for _, text in log] == ["warm", "warm", "a", "bad", "a", "bad", "c", "c"]
    assert [cost > 0 for cost, _ in log[2:]] == [False, False, True, True, True, False]
    assert [[lap.outcome for lap in own] for own in laps] == [["a", None, "c"]] * 2


def test_rates_and_percentiles_are_of_processor_time():
    clips = [clip("a", 1), clip("b", 2), clip("c", 6)]
    entrants = [Entrant("elocute", partial(Busy, 0.02, []))]
    contest = contests.Contest("", entrants, clips, clip("warm"), accuracy.of_transcripts)
    (standing,) = measure(contest, probed=False).standings
    assert 25 < standing.times_real_time <= 50
    assert 40 <= standing.p50_ms < standing.p99_ms
    assert standing.p99_ms >= 118
    assert standing.accuracy == {accuracy.ERRORS: 0}


def test_homophones_are_right_and_two_words_or_a_refusal_are_wrong():
    sounds = {"ate": [("EY", "T")], "eight": [("EY", "T")], "at": [("AE", "T")]}
    found = {"a": ["eight", "at", "ate ate", None, "Ate"]}
    assert accuracy.of_words(sounds, [clip("ATE")] * 5, found) == {"a": {accuracy.ERRORS: 60}}


def test_word_errors_are_pooled_over_the_recordings():
    clips, found = [clip("go on then"), clip("no")], {"a": ["Go in, then.", None]}
    assert accuracy.of_transcripts(clips, found) == {"a": {accuracy.ERRORS: 50}}


def test_subsets_are_evenly_spaced():
    assert evenly(range(10), 4) == [0, 2, 5, 7]
    assert evenly(range(3), 5) == evenly(range(3), None) == [0, 1, 2]


@pytest.mark.parametrize("driver", [mixtures.OwnLikelihoods, mixtures.NumpyLikelihoods])
def test_likelihoods_follow_the_formula(driver):
    features = np.random.default_rng(1).standard_normal((19, mixtures.FEATURES), np.float32)
    exact = mixtures.by_formula(mixtures.random_model(), features[-1])
    assert driver()(Clip(features, 0.19))[-1] == pytest.approx(exact, abs=1e-3)


def test_the_sampler_finds_the_stage_that_is_running():
    driver, frames = mixtures.OwnLikelihoods(), Clip(np.ones((800, 39), np.float32), 8)
    inside = _engine.sample_stages(lambda: driver(frames))
    outside = _engine.sample_stages(lambda: time.sleep(0.05))
    assert max(inside, key=inside.get) == "mixtures"
    assert outside["Python"] == sum(outside.values()) > 0
    with pytest.raises(ZeroDivisionError):
        _engine.sample_stages(lambda: 1 / 0)


def test_a_probe_leaves_out_this_processs_memory():
    ballast, take = np.ones(400_000_000, np.uint8), clip_of(demo.AUDIO, demo.SAID)
    peak, stages = probe(Entrant("peer", own.Cepstra), take, [take])
    assert stages is None
    assert peak is None or 20 < peak < ballast.size / 2e6


def test_a_probe_that_dies_says_why():
    with pytest.raises(ElocuteError, match=r"peer failed .* invalid literal"):
        probe(Entrant("peer", partial(int, "x")), clip("a"), [])


def test_blas_has_one_thread_from_the_warm_up_on():
    seen = []

    class Watching(Driver):
        def __call__(self, clip):
            seen.append({pool["num_threads"] for pool in threadpool_info()})

    with threadpool_limits(2):
        race([Entrant("watching", Watching)], [clip("timed")], clip("warm-up"))
    assert seen == [{1}, {1}]
