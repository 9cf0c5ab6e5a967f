"""Send rows to an executor in chunks, and wait for them in a way that can be interrupted."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Generic, TypeAlias

from elocute.batch.records import Failure, Row, Value
from elocute.cancellation import checkpoint, limit
from elocute.errors import ElocuteError
from elocute.results import Seconds

# Long enough to hide a cluster's cost per task, short enough to stop and to share out evenly.
CHUNK_SECONDS = 0.2
MAX_CHUNK_ROWS = 32
POLL_SECONDS = 0.1

Chunk: TypeAlias = Future[tuple[list[Value | Failure], Seconds]]


class _Stop(threading.Event):
    """A flag that reaches any executor's threads here, and arrives unset in another process."""

    def __reduce__(self) -> tuple[type["_Stop"], tuple[()]]:
        return _Stop, ()


class Dispatcher(Generic[Value]):
    """The chunks that one batch has on an executor. `chunk_rows` follows how long rows take."""

    def __init__(self, work: Callable[..., Value], executor: Executor) -> None:
        self._work, self._executor = work, executor
        self._stop = _Stop()
        self._uncollected: set[Chunk[Value]] = set()
        self._max_rows = 1 if isinstance(executor, ThreadPoolExecutor) else MAX_CHUNK_ROWS
        self.chunk_rows = 1

    def submit(self, rows: list[Row]) -> Chunk[Value]:
        """Start the work on these rows."""
        bare = [replace(row, fields={}) if row.fields else row for row in rows]
        with _executor_errors():
            # Dask would search plain arguments for its own keys and collections.
            chunk = self._executor.submit(partial(_run_chunk, self._work, bare, self._stop))
        self._uncollected.add(chunk)
        return chunk

    def collect(self, chunk: Chunk[Value]) -> list[Value | Failure]:
        """Wait for a chunk's outcomes, within the caller's own `limit`."""
        while not chunk.done():
            checkpoint()
            wait([chunk], POLL_SECONDS)
        checkpoint()
        self._uncollected.remove(chunk)
        with _executor_errors():
            outcomes, seconds = chunk.result()
        fitting = int(CHUNK_SECONDS * len(outcomes) / max(seconds, 1e-6))
        # Growing by steps keeps one row that fails at once from making a huge chunk.
        self.chunk_rows = max(1, min(fitting, 2 * len(outcomes), self._max_rows))
        return outcomes

    def close(self) -> None:
        """Stop running threads and cancel the chunks that have not started."""
        self._stop.set()
        for chunk in self._uncollected:
            chunk.cancel()


def _run_chunk(
    work: Callable[..., Value], rows: list[Row], stop: threading.Event
) -> tuple[list[Value | Failure], Seconds]:
    began = time.perf_counter()
    outcomes: list[Value | Failure] = []
    with limit(stop=stop):
        for row in rows:
            if stop.is_set():
                break
            try:
                outcomes.append(work(row.audio, row.text))
            except Exception as error:
                outcomes.append(Failure.of(error))
    return outcomes, time.perf_counter() - began


@contextmanager
def _executor_errors() -> Iterator[None]:
    """Rows' errors come back as values, so whatever is raised here is the executor's."""
    try:
        yield
    except Exception as error:
        raise ElocuteError(f"the executor failed, so the batch stopped: {error!r}") from error
