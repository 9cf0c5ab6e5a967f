"""Batches on a local Dask cluster."""

import os
import signal
import socket
import sys
from functools import partial

import dask
import pytest
from distributed import LocalCluster

from batch.stand_ins import many_rows, output_at, shout_and_sign, shouts, slow_shout
from elocute.batch import dask_executor, run
from elocute.errors import ElocuteError

local_cluster = partial(
    LocalCluster,
    host="127.0.0.1",
    threads_per_worker=1,
    protocol="tcp://",
    dashboard_address=None,
    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
)


@pytest.fixture(autouse=True)
def short_patience():
    """Dask otherwise tries for 30 s to fetch a result from a worker that has died."""
    with dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
        yield


def test_a_worker_killed_midway_loses_and_doubles_nothing(tmp_path):
    rows, output, outcomes = many_rows(400), output_at(tmp_path / "out.jsonl"), []
    work = partial(shout_and_sign, tmp_path)
    with local_cluster(n_workers=2) as cluster, dask_executor(cluster.scheduler_address) as pool:
        for outcome in run(work, rows, executor=pool, output=output):
            outcomes.append(outcome)
            if len(outcomes) == 50:
                os.kill(int(next(tmp_path.glob("[0-9]*")).name), signal.SIGKILL)
    assert outcomes == shouts(rows)
    assert len(output.path.read_text().splitlines()) == len(rows)


def test_losing_the_scheduler_stops_the_batch():
    with (
        local_cluster(n_workers=1, processes=False) as cluster,
        dask_executor(cluster.scheduler_address, timeout=2) as pool,
    ):
        batch = run(slow_shout, many_rows(400), executor=pool)
        next(batch)
        cluster.close()
        with pytest.raises(ElocuteError, match="the executor failed"):
            list(batch)


def test_a_scheduler_that_does_not_answer_is_named():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ElocuteError, match=address), dask_executor(address, timeout=0.2):
            pass


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ElocuteError, match=r"\[dask\]"), dask_executor(""):
        pass
