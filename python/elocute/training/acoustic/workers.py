"""Spread one step of training over the executors that batches use."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from elocute import batch
from elocute.errors import ElocuteError

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Workers:
    """The arguments of `batch.run` that a caller chooses."""

    executor: Executor | None = None
    jobs: int | None = None
    progress: Callable[[batch.Progress], object] | None = None

    def map(self, work: Callable[[Task], Outcome], tasks: Sequence[Task]) -> Iterator[Outcome]:
        """`work` on each task, in order. Unlike in a batch, a failure stops them all."""
        rows = [batch.Row(str(number), task) for number, task in enumerate(tasks)]
        with closing(batch.run(partial(_call, work), rows, **vars(self))) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, batch.Failure):
                    raise ElocuteError(f"training stopped, and can be resumed: {outcome.error}")
                yield outcome


def _call(work: Callable[[Task], Outcome], task: Task, _text: str) -> Outcome:
    return work(task)
