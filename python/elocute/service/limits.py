"""How much the service takes on."""

import math
from dataclasses import dataclass, field

from elocute.batch.runner import usable_cores
from elocute.errors import OptionError


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """`workers` requests run at a time and `queue` more may wait; further ones get a 503.

    `timeout` is the seconds allowed for an upload, and again for waiting and working on it.
    `streams` live recognitions may be open at once.
    """

    workers: int = field(default_factory=usable_cores)
    queue: int = 32
    upload_mb: float = 64
    timeout: float = 60
    streams: int = 4

    def __post_init__(self) -> None:
        for name, least in ("workers", 1), ("queue", 0), ("streams", 0):
            if not (isinstance(value := getattr(self, name), int) and value >= least):
                raise OptionError(f"{name} must be a whole number from {least} up, not {value!r}")
        for name in "upload_mb", "timeout":
            if not (isinstance(value := getattr(self, name), int | float) and 0 < value < math.inf):
                raise OptionError(f"{name} must be a positive number, not {value!r}")
