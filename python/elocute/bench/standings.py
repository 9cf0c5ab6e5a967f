"""The records of a finished race."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Standing:
    """One entrant. Times are the processor's. `stages` are shares of ours that add up to 1."""

    name: str
    ours: bool
    times_real_time: float
    p50_ms: float
    p99_ms: float
    accuracy: dict[str, float]
    peak_mb: float | None = None
    stages: dict[str, float] | None = None
    beam: float = 1  # as a multiple of the entrant's default


@dataclass(frozen=True, slots=True)
class Table:
    """One job. `sweep` has the entrants again at several beams, from a race of its own."""

    title: str
    recordings: int
    seconds: float
    standings: tuple[Standing, ...]
    not_installed: tuple[str, ...] = ()
    sweep: tuple[Standing, ...] = ()

    def __getitem__(self, name: str) -> Standing:
        return {standing.name: standing for standing in self.standings}[name]
