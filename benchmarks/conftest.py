"""The recordings that the benchmarks share, and the Markdown tables that a run ends with."""

import os

import pytest

from elocute.bench import race as racing
from elocute.bench.clips import duration, evenly, int16_samples
from elocute.bench.machine import machine

_tables = pytest.StashKey[dict]()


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


@pytest.fixture(scope="session")
def whole_corpus():
    return bool(os.environ.get("ELOCUTE_WHOLE_CORPUS"))


@pytest.fixture(scope="session")
def subset(whole_corpus):
    """`subset(items, count)` takes that many, evenly spaced, or all with ELOCUTE_WHOLE_CORPUS=1."""
    return lambda items, count: evenly(items, None if whole_corpus else count)


@pytest.fixture
def one_core():
    with racing.one_core():
        yield


@pytest.fixture
def race(figure):
    """`race(title, jobs, inputs)` times each named `job(samples, text)` on each input, in turns."""

    def run(title, jobs, inputs):
        clips = [racing.Clip(samples, len(samples) / racing.RATE, text) for samples, text in inputs]
        entrants = [racing.Entrant(name, _driver(job)) for name, job in jobs.items()]
        warm_up, *clips = clips
        laps = racing.race(entrants, clips, warm_up, keep=lambda _: None)
        for name, own in zip(jobs, laps, strict=True):
            rate = duration(clips) / sum(lap.seconds for lap in own)
            figure(f"{title}: {name}, times real time", rate)

    return run


def _driver(job):
    class Calling(racing.Driver):
        def __call__(self, clip):
            return job(clip.values, clip.text)

    return Calling


@pytest.fixture
def table_row(request):
    """`table_row(title, cells)` adds a row, a dict by heading, to the table with that title."""
    tables = request.config.stash.setdefault(_tables, {})
    return lambda title, cells: tables.setdefault(title, []).append(cells)


def pytest_terminal_summary(terminalreporter, config):
    for title, rows in config.stash.get(_tables, {}).items():
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        lines = [headings, ["---"] * len(headings)]
        lines += [[row.get(heading, "") for heading in headings] for row in rows]
        terminalreporter.section(title)
        terminalreporter.line(f"{machine()}.\n")
        for cells in lines:
            terminalreporter.line(f"| {' | '.join(cells)} |")
