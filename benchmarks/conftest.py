"""The recordings that the benchmarks share, and the table of ratios to the peers."""

import os

import pytest

from peers import int16_samples

RATE = 16000
_rates = pytest.StashKey[dict]()


def _decoded(rows):
    return [(int16_samples(row["audio"]), row["text"]) for row in rows]


@pytest.fixture(scope="session")
def sentences(corpus):
    """Samples and text of the learners' dev recordings."""
    return _decoded(corpus("learners/dev"))


@pytest.fixture(scope="session")
def passages(corpus):
    """Samples and text of the native dev recordings."""
    return _decoded(corpus("native/dev"))


@pytest.fixture
def one_core():
    """Keep any library's own threads from using a second core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


@pytest.fixture
def race(benchmark, request, one_core):
    """`race(group, name, job, inputs)` times `job(samples, text)` once on each input.

    No input is repeated, so no prompt has been seen before. A group's first entry is its peer.
    """

    def run(group, name, job, inputs, rounds=5):
        shares = iter(inputs[i::rounds] for i in range(rounds))
        benchmark.group, benchmark.name = group, name
        benchmark.pedantic(lambda: [job(*pair) for pair in next(shares)], rounds=rounds)
        seconds = sum(len(samples) for samples, _ in inputs) / RATE
        rates = request.config.stash.setdefault(_rates, {})
        rates.setdefault(group, {})[name] = seconds / benchmark.stats["total"]

    return run


def pytest_terminal_summary(terminalreporter, config):
    for group, rates in config.stash.get(_rates, {}).items():
        peer = next(iter(rates))
        terminalreporter.section(group)
        for name, rate in rates.items():
            terminalreporter.line(
                f"{name:<36}{rate:8.0f} x real time{rate / rates[peer]:8.1f} x {peer}"
            )
