"""Measure an entrant's peak memory, and our stages' shares of the time, in a process of its own."""

import pickle
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from elocute.bench.race import Clip, Driver, Entrant
from elocute.errors import ElocuteError

_PROFILED_SECONDS = 0.7  # of processor time, which gives some thousand samples


class Probe(NamedTuple):
    megabytes: float | None
    stages: dict[str, float] | None  # shares that add up to 1


def probe(entrant: Entrant, longest: Clip, profiled: Sequence[Clip]) -> Probe:
    """The peak is over loading and the `longest` clip. Only our own entrants are profiled."""
    job = pickle.dumps((entrant, longest)) + pickle.dumps(profiled if entrant.ours else [])
    command = [sys.executable, "-P", "-c", f"import {__name__} as probe; probe.answer()"]
    ran = subprocess.run(command, input=job, capture_output=True, check=False)
    if ran.returncode:
        said = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ElocuteError(f"{entrant.name} failed in a process of its own: {said or 'killed'}")
    return Probe(*pickle.loads(ran.stdout))


def answer() -> None:
    """The other process's side of `probe`."""
    entrant, longest = pickle.load(sys.stdin.buffer)
    with closing(entrant.start()) as driver:
        driver.attempt(longest)
        peak = megabytes("VmHWM", driver.pid)
    clips = pickle.load(sys.stdin.buffer)
    pickle.dump((peak, _stages(entrant, clips) if clips else None), sys.stdout.buffer)


def _stages(entrant: Entrant, clips: Sequence[Clip]) -> dict[str, float]:
    from elocute._engine import sample_stages

    def work(driver: Driver) -> None:
        end = time.thread_time() + _PROFILED_SECONDS
        for clip in cycle(clips):
            driver.attempt(clip)
            if time.thread_time() > end:
                return

    work(entrant.start())  # loads all that is loaded lazily; the next driver remembers no word
    counts = sample_stages(partial(work, entrant.start()))
    return {name: count / sum(counts.values()) for name, count in counts.items()}


def megabytes(field: str, pid: int | None = None) -> float | None:
    """A size in Linux's status of a process, by default this one. None on other systems."""
    status = Path("/proc", str(pid or "self"), "status")
    found = status.exists() and re.search(rf"{field}:\s*(\d+)", status.read_text())
    return int(found[1]) * 1024 / 1e6 if found else None
