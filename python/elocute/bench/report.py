"""A race's tables for a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from elocute.bench import mixtures
from elocute.bench.standings import Standing, Table
from elocute.reports.cells import number, plain, table

_HEADINGS = ">x real\ntime", ">x best\npeer", ">p50\nms", ">p99\nms", ">Peak\nMB"


def report(job: Table) -> RenderableType:
    return Group(*_parts(job))


def rounded(value: float) -> str:
    """To three digits or so, and never with an exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 10 else 2}f}"


def accuracy_text(standing: Standing) -> str:
    """Such as "31.2% word errors"."""
    return "; ".join(
        f"{value:.1f}{name}" if name[0] == "%" else f"{name} {value:.3g}"
        for name, value in standing.accuracy.items()
    )


def _parts(job: Table) -> Iterator[RenderableType]:
    size = f"{job.recordings:,} recording{'s' * (job.recordings != 1)}, {job.seconds:,.0f} s"
    yield ""
    yield plain(f"{job.title} ({size})", "bold")
    peers = [s for s in job.standings if not s.ours and s.name != mixtures.CEILING]
    fastest = max((peer.times_real_time for peer in peers), default=None)
    rows = table("Program", *_HEADINGS, "Accuracy")
    rows.collapse_padding, rows.columns[0].no_wrap = True, True
    for standing in job.standings:
        if standing.name != mixtures.CEILING:
            speed = standing.times_real_time
            rows.add_row(
                standing.name,
                rounded(speed),
                rounded(speed / fastest) if fastest else "-",
                rounded(standing.p50_ms),
                rounded(standing.p99_ms),
                number(standing.peak_mb),
                accuracy_text(standing),
            )
    yield rows
    for standing in job.standings:
        if standing.stages:
            shares = [
                f"{name} {share:.0%}" for name, share in standing.stages.items() if share > 0.005
            ]
            yield plain(f"{standing.name}: {', '.join(shares)}")
        if standing.name == mixtures.CEILING:
            ours, core = (mixtures.gigaflops(s.times_real_time) for s in (job["elocute"], standing))
            rates = f"{ours:.0f} GFLOP/s, {ours / core:.0%} of a matrix product's {core:.0f}"
            yield plain(f"elocute: {rates}")
    if job.not_installed:
        yield plain(f"Not installed: {', '.join(job.not_installed)}", "yellow")
    if job.sweep:
        rows = table("Program", ">x default beam", ">x real time", "Accuracy")
        for point in job.sweep:
            rows.add_row(
                point.name,
                f"{point.beam:.2f}",
                rounded(point.times_real_time),
                accuracy_text(point),
            )
        yield ""
        yield rows
