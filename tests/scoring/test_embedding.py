"""A scorer or an aligner inside a service: threads, forks, pickles, event loops and time limits."""

import asyncio
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import elocute
from audio_files import encode
from elocute import demo
from elocute.audio import load

SAMPLES = load(demo.AUDIO, None, 16000).samples
JOBS = [
    (demo.AUDIO, demo.PROMPT),
    (encode(SAMPLES[: len(SAMPLES) // 2]), " ".join(demo.PROMPT.split()[:4])),
    (encode(np.tile(SAMPLES, 2), kind="webm"), f"{demo.SAID} {demo.PROMPT}"),
]


@pytest.fixture(scope="module", params=["align", "learned", "posterior", "nbest"])
def call(request):
    lexicon = {"elocute": "EH L AH K Y UW T"}
    if request.param == "align":
        return elocute.Aligner(lexicon=lexicon).align
    return elocute.Scorer(request.param, lexicon=lexicon).score


@pytest.fixture(scope="module")
def scorer():
    return elocute.Scorer()


@pytest.fixture(scope="module")
def long_job():
    """Takes seconds if nothing stops it."""
    return np.tile(SAMPLES, 1500), " ".join([demo.PROMPT] * 1500)


def test_results_do_not_depend_on_order_or_thread(call):
    expected = [call(*job) for job in JOBS]
    order = np.random.default_rng(0).integers(len(JOBS), size=16)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: call(*JOBS[i]), order)) == [expected[i] for i in order]


def test_decoders_and_results_pickle_without_the_model(call):
    result, stored = call(*JOBS[0]), pickle.dumps(call)
    assert len(stored) < 2000
    assert pickle.loads(stored)(*JOBS[0]) == result == pickle.loads(pickle.dumps(result))
    assert pickle.loads(stored)(demo.AUDIO, f"{demo.SAID} elocute").words[-1].guessed is False


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_gets_the_same_result(call):
    expected, context = call(*JOBS[0]), multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(target=lambda: queue.put(call(*JOBS[0])))
    child.start()
    assert queue.get(timeout=60) == expected
    child.join()


def test_a_prepared_prompt_gives_the_same_result_anywhere(call, scorer):
    prompt = scorer.prepare(demo.PROMPT)
    assert call(demo.AUDIO, prompt) == call(demo.AUDIO, demo.PROMPT)
    assert call(demo.AUDIO, pickle.loads(pickle.dumps(prompt))) == call(demo.AUDIO, demo.PROMPT)


def test_an_error_leaves_the_object_usable(call):
    expected = call(*JOBS[0])
    with pytest.raises(elocute.AudioError):
        call(b"not audio", demo.PROMPT)
    with pytest.raises(elocute.TextError, match="你好"):
        call(demo.AUDIO, "say 你好")
    assert call(*JOBS[0]) == expected


def test_a_timeout_stops_a_long_call(call, long_job):
    with pytest.raises(TimeoutError):
        call(*long_job, sample_rate=16000, timeout=0.4)


def test_ctrl_c_stops_a_long_call():
    # In a process of its own: here, Hypothesis's garbage-collection hook could swallow the signal.
    code = """
import os, signal, threading, numpy, elocute, elocute.demo as d
from elocute.audio import load
signal.signal(signal.SIGINT, signal.default_int_handler)
scorer, samples = elocute.Scorer(), numpy.tile(load(d.AUDIO, None, 16000).samples, 1500)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    scorer.score(samples, " ".join([d.PROMPT] * 1500), sample_rate=16000)
except KeyboardInterrupt:
    print("stopped")
"""
    assert run_python(code).stdout.strip() == b"stopped"


def test_score_async_leaves_the_loop_free_and_stops_when_cancelled(scorer, long_job):
    finished = []

    class Watched(elocute.Scorer):
        def score(self, *arguments, **options):
            try:
                return super().score(*arguments, **options)
            except elocute.TimeLimitError as error:
                finished.append(str(error))
                raise

    async def main():
        task = asyncio.create_task(Watched().score_async(*long_job, sample_rate=16000))
        quick = await scorer.score_async(*JOBS[0])
        assert not task.done()
        task.cancel()
        return quick

    assert asyncio.run(main()) == scorer.score(*JOBS[0])
    assert finished == ["the call was cancelled"]


def test_score_many_records_a_bad_pair_and_goes_on(scorer):
    pairs = [JOBS[0], (b"", "empty"), JOBS[1]]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        for executor in (None, processes):
            first, failure, last = scorer.score_many(pairs, executor)
            assert (first, failure.kind, last) == (
                scorer.score(*JOBS[0]),
                "AudioError",
                scorer.score(*JOBS[1]),
            )


def test_score_many_resumes_from_its_output(scorer, tmp_path):
    output, seen = tmp_path / "scores.jsonl", []
    first = list(scorer.score_many(JOBS[:2], output=output))
    again = list(scorer.score_many(JOBS, output=output, progress=seen.append))
    assert again[:2] == first
    assert (seen[-1].done, seen[-1].resumed, len(output.read_text().splitlines())) == (3, 2, 3)


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, capture_output=True, env={**os.environ, **environment}, timeout=120
    )


def test_the_library_prints_nothing_and_needs_no_home(tmp_path):
    code = "import elocute, elocute.demo as d; elocute.Scorer().score(d.AUDIO, 'Zorblat paid $5')"
    done = run_python(code, HOME=str(tmp_path / "missing"))
    assert (done.returncode, done.stdout, done.stderr, list(tmp_path.iterdir())) == (
        0,
        b"",
        b"",
        [],
    )


def test_importing_loads_no_heavy_library():
    code = "import sys, elocute; print({'numpy', 'av', 'typer', 'rich'} & set(sys.modules))"
    assert run_python(code).stdout.strip() == b"set()"


def test_a_daemon_thread_may_be_scoring_when_python_exits():
    code = """
import threading, time, elocute, elocute.demo as d
from elocute.audio import load
scorer, samples = elocute.Scorer(), load(d.AUDIO, None, 16000).samples
def work():
    while True: scorer.score(samples, d.PROMPT, sample_rate=16000)
for _ in range(3): threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    done = run_python(code)
    assert (done.returncode, done.stderr) == (0, b"")
