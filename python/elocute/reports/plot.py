"""Plot the scores against raters' marks. It needs the `plot` extra."""

import math
from pathlib import Path

import numpy as np

from elocute.errors import ManifestError, OptionError
from elocute.extras import needing
from elocute.files import StrPath, replacing
from elocute.training.agreement import Agreement
from elocute.training.ratings import TOP_MARK, TOP_PHONE_MARK

with needing("plot"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TITLES = {
    "overall": "Overall",
    "accuracy": "Accuracy",
    "fluency": "Fluency",
    "prosody": "Prosody",
    "word": "Words",
    "phone": "Phones",
}
_FORMATS = "png", "svg", "pdf"
_LARGEST_DOT = 140  # square points


def plot_format(path: StrPath) -> str:
    """The format that the file's suffix asks for."""
    kind = Path(path).suffix[1:].lower()
    if kind not in _FORMATS:
        raise OptionError(f"cannot plot to {Path(path).name}: name it .png, .svg or .pdf")
    return kind


def agreement_figure(agreement: Agreement) -> Figure:
    """A panel for each kind of score that has marks. A dot's area grows with the items on it."""
    rated = [name for name in _TITLES if getattr(agreement, name).count]
    if not rated:
        raise ManifestError("there is nothing to plot: no recording has marks")
    rows = math.ceil(len(rated) / 3)
    columns = math.ceil(len(rated) / rows)
    figure = Figure(figsize=(3.6 * columns, 3.5 * rows), dpi=130, layout="constrained")
    for place, name in enumerate(rated, 1):
        _panel(figure.add_subplot(rows, columns, place), agreement, name)
    return figure


def save_plot(agreement: Agreement, path: StrPath) -> None:
    """Write `agreement_figure` as PNG, SVG or PDF."""
    kind = plot_format(path)
    with replacing(path) as file:
        agreement_figure(agreement).savefig(file, format=kind)


def _panel(axes: Axes, agreement: Agreement, name: str) -> None:
    correlation, top = getattr(agreement, name), TOP_PHONE_MARK if name == "phone" else TOP_MARK
    points, counts = np.unique(np.array(agreement.pairs[name]), axis=0, return_counts=True)
    areas = 9 + (_LARGEST_DOT - 9) * np.sqrt((counts - 1) / max(counts.max(), 30))
    axes.plot([0, top], [0, 100], color="#9aa0ad", linestyle="--", linewidth=1)
    axes.scatter(points[:, 1], points[:, 0], areas, color="#2f54c9", alpha=0.35, linewidths=0)
    r = "–" if correlation.r is None else f"{correlation.r:.2f}"
    axes.set_title(f"{_TITLES[name]}: r = {r}, n = {correlation.count:,}", loc="left", fontsize=11)
    axes.set(xlabel="Raters' mark", ylabel="Score", xlim=(-0.05 * top, 1.05 * top), ylim=(-5, 105))
    axes.spines[["top", "right"]].set_visible(False)
