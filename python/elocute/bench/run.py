"""Run a contest and sum it up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from elocute.batch import Progress
from elocute.bench.clips import duration, lasting
from elocute.bench.contests import Contest
from elocute.bench.probe import probe
from elocute.bench.race import Entrant, race
from elocute.bench.standings import Standing, Table

WIDTHS = 0.4, 0.55, 0.75, 1.0, 1.25  # of the default beams
_PROFILED_SECONDS = 400  # of audio


def measure(
    contest: Contest,
    *,
    probed: bool = True,
    swept: bool = False,
    progress: Callable[[Progress], object] = lambda _: None,
) -> Table:
    """Race the entrants. `probed` adds their memory and stages, and `swept` a race of beams."""
    clips, entrants = contest.clips, contest.entrants
    standings = _standings(contest, entrants, progress)
    if probed:
        longest = max(clips, key=lambda clip: clip.seconds)
        profiled = lasting(clips, _PROFILED_SECONDS)
        for place, entrant in enumerate(entrants):
            peak, stages = probe(entrant, longest, profiled)
            standings[place] = replace(standings[place], peak_mb=peak, stages=stages)
    sweep = _sweep(contest, progress) if swept and contest.has_beam else ()
    return Table(
        contest.title, len(clips), duration(clips), tuple(standings), tuple(contest.absent), sweep
    )


def _sweep(contest: Contest, progress: Callable[[Progress], object]) -> tuple[Standing, ...]:
    points = [(name, start, width) for name, start in contest.entrants for width in WIDTHS]
    entrants = [
        Entrant(f"{name} {width}", partial(start, width=width))  # type: ignore[call-arg]
        for name, start, width in points
    ]
    return tuple(
        replace(standing, name=name, beam=width)
        for standing, (name, _, width) in zip(
            _standings(contest, entrants, progress), points, strict=True
        )
    )


def _standings(
    contest: Contest, entrants: Sequence[Entrant], progress: Callable[[Progress], object]
) -> list[Standing]:
    clips = contest.clips
    laps = race(
        entrants,
        clips,
        contest.warm_up,
        contest.keep,
        lambda done: progress(Progress(done, 0, 0, len(clips))),
    )
    runs = list(zip(entrants, laps, strict=True))
    judged = contest.judge(clips, {e.name: [lap.outcome for lap in own] for e, own in runs})
    standings = []
    for entrant, own in runs:
        seconds = [lap.seconds for lap in own]
        p50, p99 = (1000 * np.percentile(seconds, [50, 99])).tolist()
        rate = duration(clips) / max(sum(seconds), 1e-9)  # a coarse clock may not have ticked
        accuracy = judged.get(entrant.name, {})
        standings.append(Standing(entrant.name, entrant.ours, rate, p50, p99, accuracy))
    return standings
