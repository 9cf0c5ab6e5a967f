"""Time several programs on the same recordings, taking turns on one core."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from typing import Any, NamedTuple

from numpy.typing import NDArray

from elocute.errors import AudioError, TextError

RATE = 16000
# Seconds of audio. The host's speed barely drifts in such a turn, and caches have time to warm up.
_TURN = 10


class Clip(NamedTuple):
    """`values` are int16 samples at `RATE`, or [frames, features] where mixtures race alone."""

    values: NDArray[Any]
    seconds: float
    text: str = ""
    words: tuple[str, ...] = ()  # in lower case, without punctuation
    mark: float | None = None  # the raters' overall mark


class Driver:
    """A program that is loaded and ready. `pid` is set if it works in a process of its own."""

    pid: int | None = None

    def __call__(self, clip: Clip) -> Any:
        raise NotImplementedError

    def close(self) -> None:
        """Let go of what it holds outside this process."""

    def clock(self) -> float:
        """Processor seconds so far."""
        if self.pid is None:
            return time.process_time()
        return time.clock_gettime(~self.pid << 3 | 2)  # Linux's clock_getcpuclockid

    def attempt(self, clip: Clip) -> Any:
        """None for a clip that it refuses, which then counts against its accuracy."""
        try:
            return self(clip)
        except (AudioError, TextError):
            return None


class Entrant(NamedTuple):
    """`start` must pickle, since memory is measured in another process."""

    name: str
    start: Callable[[], Driver]

    @property
    def ours(self) -> bool:
        return self.name.startswith("elocute")


class Lap(NamedTuple):
    """One entrant on one clip."""

    seconds: float
    outcome: Any


def race(
    entrants: Sequence[Entrant],
    clips: Sequence[Clip],
    warm_up: Clip,
    keep: Callable[[Any], Any] = lambda outcome: outcome,
    advance: Callable[[int], object] = lambda _: None,
) -> list[list[Lap]]:
    """Per entrant, a lap for each clip. Loading, `warm_up` and `keep(outcome)` are not timed.

    `advance` is told how many clips are done.
    """
    laps: list[list[Lap]] = [[] for _ in entrants]
    with ExitStack() as stack:
        stack.enter_context(one_core())
        drivers = [stack.enter_context(closing(entrant.start())) for entrant in entrants]
        # A BLAS thread spins on after its work, at the next entrant's cost, so none may start.
        _limit_threads(stack)
        for driver in drivers:
            driver.attempt(warm_up)
        _limit_threads(stack)  # some libraries load their BLAS only when first called
        order = list(zip(drivers, laps, strict=True))
        for turn in _turns(clips):
            for driver, own in order:
                for clip in turn:
                    began = driver.clock()
                    outcome = driver.attempt(clip)
                    seconds = driver.clock() - began
                    own.append(Lap(seconds, None if outcome is None else keep(outcome)))
            order.append(order.pop(0))
            advance(len(laps[0]))
    return laps


@contextmanager
def one_core() -> Iterator[None]:
    """Keep this thread, and what it starts, on one core, where the system allows that."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _limit_threads(stack: ExitStack) -> None:
    if find_spec("threadpoolctl"):
        from threadpoolctl import threadpool_limits

        stack.enter_context(threadpool_limits(1))


def _turns(clips: Sequence[Clip]) -> Iterator[list[Clip]]:
    turn, seconds = [], 0.0
    for clip in clips:
        turn.append(clip)
        seconds += clip.seconds
        if seconds >= _TURN:
            yield turn
            turn, seconds = [], 0.0
    if turn:
        yield turn
