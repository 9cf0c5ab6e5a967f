"""A comparison with a model reading, for a terminal."""

from rich.console import Group, RenderableType
from rich.text import Text

from elocute.prosody.comparison import Comparison, Difference
from elocute.reports.cells import number, plain, table

_ADVICE = {
    "longer": "{} times as long",
    "shorter": "{} times as quick",
    "more_pause": "{} s more of a pause after it",
    "less_pause": "{} s less of a pause after it",
    "higher": "{} semitones higher",
    "lower": "{} semitones lower",
    "rises": "rises {} semitones more, or falls less",
    "falls": "falls {} semitones more, or rises less",
}


def describe(difference: Difference) -> str:
    """How the learner's word differs from the reference's, in words."""
    return _ADVICE[difference.kind].format(f"{difference.amount:g}")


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
            words.add_row(plain(difference.text), describe(difference))
        lines += ["", words]
    return Group(scores, "", *lines)
