"""Batches keep their order, go past bad rows and stop when they should."""

import itertools
import multiprocessing
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from batch.stand_ins import Shout, many_rows, output_at, rows_of, shout, shouts
from elocute.batch import Failure, Progress, Row, numbered, run
from elocute.cancellation import checkpoint, limit
from elocute.errors import ElocuteError, OptionError, TimeLimitError


class CountingPool(ProcessPoolExecutor):
    tasks = 0

    def __init__(self):
        super().__init__(2, multiprocessing.get_context("spawn"))

    def submit(self, task):
        self.tasks += 1
        return super().submit(task)


def until_stopped(audio, text):
    for _ in range(2000):
        checkpoint()
        time.sleep(0.005)
    pytest.fail("the row was never stopped")


def test_outcomes_keep_input_order_when_a_later_row_ends_first():
    second_ended = threading.Event()

    def work(audio, text):
        assert text == "b" or second_ended.wait(10)
        second_ended.set()
        return Shout(text)

    assert list(run(work, rows_of("a", "b"), jobs=2)) == [Shout("a"), Shout("b")]


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, CountingPool])
def test_bad_rows_become_failures_and_the_batch_goes_on(pool, capfd):
    rows = [Row("x", None, problem="no text"), *rows_of("bad", "bug", "ok")]
    reports = []
    with pool() as executor:
        assert list(run(shout, rows, executor=executor, progress=reports.append)) == [
            Failure("no text", "ManifestError"),
            Failure("cannot say 'bad'", "TextError"),
            Failure("KeyError: 'missing'", "KeyError"),
            Shout("OK"),
        ]
    assert reports == [Progress(done, min(done, 3), 0, 4) for done in (1, 2, 3, 4)]
    assert capfd.readouterr() == ("", "")


def test_quick_rows_travel_to_processes_in_chunks():
    rows = many_rows(2000)
    with CountingPool() as pool:
        assert list(run(shout, rows, executor=pool)) == shouts(rows)
    assert pool.tasks < len(rows) / 5


def test_an_endless_input_is_read_only_a_little_ahead():
    counter = itertools.count()
    outcomes = run(shout, numbered((b"", str(index)) for index in counter), jobs=2)
    assert list(itertools.islice(outcomes, 50)) == [Shout(str(index)) for index in range(50)]
    outcomes.close()
    assert next(counter) <= 50 + 4 * 2


def test_an_item_that_is_not_a_pair_fails_alone():
    bad, good = run(shout, numbered(["ab", (b"", "ok")]))
    assert (bad.error, good) == ("item 0 is not a pair of audio and text", Shout("OK"))


def test_a_dead_process_stops_the_batch_and_blames_no_row(tmp_path):
    output = output_at(tmp_path / "out.jsonl")
    with CountingPool() as pool, pytest.raises(ElocuteError, match="BrokenProcessPool"):
        list(run(shout, rows_of("a", "crash", "b"), executor=pool, output=output))
    assert "error" not in output.path.read_text()


def test_ctrl_c_stops_running_threads_and_blames_no_row(tmp_path):
    stopped = []

    def work(audio, text):
        if text == "interrupt":
            time.sleep(0.05)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            until_stopped(audio, text)
        except TimeLimitError:
            stopped.append(text)
            raise

    output = output_at(tmp_path / "out.jsonl")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(run(work, rows_of("a", "interrupt", "queued"), jobs=2, output=output))
    finally:
        signal.signal(signal.SIGINT, previous)
    assert sorted(stopped) == ["a", "interrupt"]
    assert output.path.read_text() == ""


def test_the_callers_time_limit_stops_the_batch():
    with limit(0.05), pytest.raises(TimeLimitError):
        next(run(until_stopped, rows_of("a")))


def test_jobs_must_be_positive():
    with pytest.raises(OptionError, match="jobs"):
        next(run(shout, [], jobs=0))
