"""A comparison with a model reading, and a trained prominence model, for a terminal."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from elocute.prosody.comparison import Comparison
from elocute.reports.cells import number, plain, table
from elocute.reports.notes import difference_note

if TYPE_CHECKING:
    from elocute.training.prosody.prominence import Report


def comparison_report(comparison: Comparison) -> Group:
    """Each score with its fitted line, then the words that differ most."""
    details = comparison.details
    scores = table("Likeness", ">Score", ">Slope", ">Intercept", ">Correlation")
    lines: list[RenderableType] = []
    for name, label, score, fit in (
        ("rhythm", "Rhythm", comparison.rhythm, details.phone_fit),
        ("word_rhythm", "Rhythm by word", details.word_rhythm, details.word_fit),
        ("intonation", "Intonation", comparison.intonation, details.pitch_fit),
        ("timbre", "Timbre", comparison.timbre, None),
        ("formant_timbre", "Timbre by formants", details.formant_timbre, None),
    ):
        line = (fit.slope, fit.intercept, fit.correlation) if fit else ()
        scores.add_row(label, Text(number(score), "bold"), *(number(value, 2) for value in line))
        if score is None:
            lines.append(plain(f"{label} has no score: {details.reasons[name]}.", "yellow"))
    if details.tempo is not None:
        lines.append(f"Tempo: {details.tempo:.2f} times the reference's")
    if details.key is not None:
        lines.append(f"Key: {details.key:+.1f} semitones from the reference's")
    for whose, side in ("learner", comparison.learner), ("reference", comparison.reference):
        if side.warnings:
            lines.append(Text(f"Warnings ({whose}): {', '.join(side.warnings)}", "yellow"))
    if details.differences:
        words = table("Word", "Beside the reference")
        for difference in details.differences:
            words.add_row(plain(difference.text), difference_note(difference))
        lines += ["", words]
    return Group(scores, "", *lines)


def prominence_report(report: "Report") -> Group:
    """Held-out accuracy, the features by information gain, and the train × test table."""
    summary = (
        f"Words: {report.words}, of which {report.prominent} prominent\n"
        f"Held-out accuracy: {number(report.accuracy, 3)}"
        f"   With both classes counting alike: {number(report.balanced_accuracy, 3)}"
    )
    gains = table("Feature", ">Information gain (bits)")
    for feature, gain in report.gains.items():
        gains.add_row(feature, number(gain, 3))
    across = table("Trained on", *(f">{i}" for i, _ in enumerate(report.table, 1)))
    across.collapse_padding = True
    for i, (name, row) in enumerate(report.table.items(), 1):
        cells = (number(None if share is None else 100 * share) for share in row.values())
        across.add_row(plain(f"{i} {name}"), *cells)
    return Group(summary, "", gains, "", "Accuracy (%), tested on each column's group:", across)
