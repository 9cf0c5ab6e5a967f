"""Engine calls let other threads run, and can be stopped."""

import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from elocute import TimeLimitError, _engine
from elocute.cancellation import limit
from elocute.models.loading import load_model


def word_loop(words):
    phones = np.random.default_rng(0).integers(2, 30, (words, 6)).tolist()
    return [(0, 0, word, 0.0, -1) for word in phones]


@pytest.fixture(scope="module")
def long_search():
    """A call that takes about a minute if nothing stops it."""
    model = load_model()
    graph = _engine.Graph(model.hmms, word_loop(500), 0)
    scorer = _engine.MixtureScorer(model.mixtures, _engine.Frames(np.zeros((39, 200_000))))
    return lambda end=200_000: _engine.search(
        graph, scorer, 0, end, _engine.SearchOptions(np.inf, 10**6)
    )


@pytest.fixture(scope="module")
def calls(long_search):
    model, arcs = load_model(), word_loop(50)
    samples, frames = np.zeros(16000, np.float32), _engine.Frames(np.zeros((39, 300)))
    layer = _engine.Layer(np.ones((64, 39, 3)), np.ones(64), 1, 1, 1, False, False)
    network, path = _engine.Network([layer]), np.arange(11, dtype=np.int32)
    return {
        "cepstra": lambda: model.front_end.cepstra(samples),
        "features": lambda: model.front_end.features(frames),
        "observe": lambda: model.front_end.observe(samples, _engine.ObserveOptions()),
        "mixtures": lambda: _engine.MixtureScorer(model.mixtures, frames).score_all(9),
        "network": lambda: network.run(frames),
        "posteriors": lambda: _engine.NetworkScorer(network, frames),
        "rivals": lambda: _engine.rival_scores(frames, 3, path[:-1], path, 5),
        "graph": lambda: _engine.Graph(model.hmms, arcs, 0),
        "search": lambda: long_search(20),
    }


def test_every_long_call_releases_the_gil(calls):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # another thread now runs only when this one lets go by itself
    try:
        holding = [name for name, call in calls.items() if not lets_another_thread_run(call)]
    finally:
        sys.setswitchinterval(interval)
    assert holding == []


def lets_another_thread_run(call):
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    go.set()
    deadline = time.monotonic() + 5
    while not ran and time.monotonic() < deadline:
        call()
    released = bool(ran)
    other.join()
    return released


def test_a_timeout_stops_a_search_and_leaves_it_usable(long_search):
    before = long_search(30)
    with pytest.raises(TimeLimitError, match="timeout"), limit(0.01):
        long_search()
    assert long_search(30) == before


def test_a_flag_set_by_another_thread_stops_a_search(long_search):
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    with pytest.raises(TimeLimitError, match="cancelled"), limit(stop=stop):
        long_search()


def test_ctrl_c_stops_a_search(long_search):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job may ignore it
    started = time.process_time()
    try:
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            long_search()
    finally:
        signal.signal(signal.SIGINT, handler)
    assert time.process_time() - started < 3


def test_python_exits_cleanly_while_a_daemon_thread_is_in_the_engine():
    script = """
import threading, time, numpy
from elocute.models.front_end import FrontEndSettings
front_end, samples = FrontEndSettings().build(), numpy.zeros(16000, "f4")
def work():
    while True:
        front_end.cepstra(samples)
threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
