"""Plot errors against time as the beam varies. It needs the `plot` extra."""

from collections.abc import Sequence
from itertools import groupby

from elocute.bench.accuracy import ERRORS
from elocute.bench.standings import Table
from elocute.extras import needing
from elocute.files import StrPath, replacing
from elocute.reports.plot import plot_format

with needing("plot"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

_COLOURS = "#2f54c9", "#c9642f", "#6b7280"


def sweep_figure(jobs: Sequence[Table]) -> Figure:
    """A panel for each job that has a sweep, and a line for each entrant."""
    swept = [job for job in jobs if job.sweep]
    figure = Figure(figsize=(5.2 * len(swept), 4), dpi=130, layout="constrained")
    for place, job in enumerate(swept, 1):
        _panel(figure.add_subplot(1, len(swept), place), job)
    return figure


def save_plot(jobs: Sequence[Table], path: StrPath) -> None:
    """Write `sweep_figure` as PNG, SVG or PDF."""
    kind = plot_format(path)
    with replacing(path) as file:
        sweep_figure(jobs).savefig(file, format=kind)


def _panel(axes: Axes, job: Table) -> None:
    lines = groupby(job.sweep, lambda point: point.name)
    for (name, line), colour in zip(lines, _COLOURS, strict=False):
        points = {p.beam: (1000 / p.times_real_time, p.accuracy[ERRORS]) for p in line}
        axes.plot(*zip(*points.values(), strict=True), "o-", color=colour, markersize=4, label=name)
        axes.scatter(*points[1], s=130, facecolors="none", edgecolors=colour)
    axes.set_title(f"{job.title}, n = {job.recordings:,}", loc="left", fontsize=11)
    axes.set(xscale="log", xlabel="Processor ms per second of audio", ylabel="Word errors, %")
    top = max(10, *(point.accuracy[ERRORS] for point in job.sweep))
    axes.set_ylim(-0.05 * top, 1.1 * top)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.legend(title="Rings mark the default beams", frameon=False, fontsize=9, title_fontsize=9)
    axes.spines[["top", "right"]].set_visible(False)
