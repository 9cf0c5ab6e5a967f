"""Stop a long call from outside, by a deadline or a flag that its loops poll."""

import math
import threading
import time
from contextvars import ContextVar
from numbers import Real

from elocute import _engine
from elocute.errors import OptionError, TimeLimitError

# Each limit is a deadline on the monotonic clock and an optional flag. Limits nest.
_limits: ContextVar[tuple[tuple[float, threading.Event | None], ...]] = ContextVar(
    "limits", default=()
)


class limit:
    """Make `checkpoint` raise in this block once `timeout` seconds pass or `stop` is set."""

    def __init__(self, timeout: float | None = None, stop: threading.Event | None = None) -> None:
        if timeout is not None and not (isinstance(timeout, float | Real) and timeout > 0):
            raise OptionError(f"timeout must be a positive number of seconds, not {timeout!r}")
        self._timeout, self._stop = timeout, stop

    def __enter__(self) -> None:
        deadline = math.inf if self._timeout is None else time.monotonic() + self._timeout
        self._token = _limits.set((*_limits.get(), (deadline, self._stop)))

    def __exit__(self, *_: object) -> None:
        _limits.reset(self._token)


def checkpoint() -> None:
    """Raise `TimeLimitError` if the current call should stop. Cheap enough for any loop."""
    for deadline, stop in _limits.get():
        if stop is not None and stop.is_set():
            raise TimeLimitError("the call was cancelled")
        if time.monotonic() > deadline:
            raise TimeLimitError("the call ran past its timeout")


_engine.poll_with(checkpoint)
