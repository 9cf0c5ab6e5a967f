"""Apply one function to many rows: in parallel, in order, and resumably."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import islice
from typing import Any

from elocute.batch.dispatch import Chunk, Dispatcher
from elocute.batch.output import Output, open_journal
from elocute.batch.records import Failure, Progress, Row, Value
from elocute.cancellation import checkpoint
from elocute.errors import ManifestError, OptionError

CHUNKS_PER_JOB = 4


def run(
    work: Callable[..., Value],
    rows: Iterable[Row],
    *,
    executor: Executor | None = None,
    jobs: int | None = None,
    output: Output[Any] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Generator[Value | Failure, None, None]:
    """Yield `work(row.audio, row.text)`, or a `Failure`, for each row in order.

    `jobs` is the number of threads, or of workers in the given `executor`, which is left open.
    Each outcome is in `output` before it is yielded. Nothing runs until the generator is iterated;
    closing it stops the batch.
    """
    if jobs is None:
        jobs = getattr(executor, "_max_workers", None) or usable_cores()
    if jobs < 1:
        raise OptionError(f"jobs must be at least 1, not {jobs!r}")
    total = len(rows) if isinstance(rows, Sized) else None
    with ExitStack() as stack:
        journal = stack.enter_context(open_journal(output)) if output else None
        if executor is None:
            executor = ThreadPoolExecutor(jobs, thread_name_prefix="elocute-batch")
            stack.callback(executor.shutdown)
        dispatcher = stack.enter_context(closing(Dispatcher(work, executor)))
        planned = ((row, journal.resume(row) if journal else None) for row in rows)
        outcomes = _in_order(planned, dispatcher, CHUNKS_PER_JOB * jobs)
        failed = resumed = 0
        for done, (row, outcome, was_stored) in enumerate(outcomes, 1):
            if journal and not was_stored:
                outcome = journal.record(row, outcome)
            failed += isinstance(outcome, Failure)
            resumed += was_stored
            if progress:
                progress(Progress(done, failed, resumed, total))
            yield outcome


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_order(
    planned: Iterator[tuple[Row, Value | None]], dispatcher: Dispatcher[Value], window: int
) -> Iterator[tuple[Row, Value | Failure, bool]]:
    """From rows and their stored results, yield each row, its outcome and whether it was stored."""
    flight: deque[tuple[list[tuple[Row, Value | None]], Chunk[Value] | None]] = deque()
    while True:
        checkpoint()
        while len(flight) < window and (group := list(islice(planned, dispatcher.chunk_rows))):
            to_run = [row for row, stored in group if stored is None and not row.problem]
            flight.append((group, dispatcher.submit(to_run) if to_run else None))
        if not flight:
            return
        group, chunk = flight.popleft()
        fresh = iter(dispatcher.collect(chunk) if chunk else ())
        for row, stored in group:
            if stored is not None:
                yield row, stored, True
            elif row.problem:
                yield row, Failure.of(ManifestError(row.problem)), False
            else:
                yield row, next(fresh), False
