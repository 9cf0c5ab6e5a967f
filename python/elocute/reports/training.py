"""Agreement with raters, and what a calibration fitted, for a terminal."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich.table import Table

from elocute.reports.cells import number, table

if TYPE_CHECKING:
    from elocute.training.agreement import Agreement
    from elocute.training.nbest import Report
    from elocute.training.rules import Comparison


def agreement_table(agreement: "Agreement") -> Table:
    """Pearson's r for each score that has ratings to be compared with."""
    rows = table("Score", "Raters' mark", ">Pearson r", ">Count")
    for score, mark, correlation in (
        ("phone", "phone accuracy", agreement.phone),
        ("word", "word accuracy", agreement.word),
        ("accuracy", "sentence accuracy", agreement.accuracy),
        ("accuracy", "mean word accuracy", agreement.word_mean),
        ("fluency", "fluency", agreement.fluency),
        ("prosody", "prosody", agreement.prosody),
        ("overall", "overall", agreement.overall),
    ):
        if correlation.count:
            rows.add_row(score, mark, number(correlation.r, 3), str(correlation.count))
    return rows


def rules_table(comparison: "Comparison") -> Table:
    """Pearson's r under each pair of rules, with each kind of mark that the raters gave."""
    marks = {
        "accuracy": ">Sentence accuracy",
        "overall": ">Overall",
        "word_mean": ">Mean word accuracy",
        "word": ">Word accuracy",
    }
    rated = [name for name in marks if getattr(comparison.rules[0], name).count]
    rows = table("Fusion", "Sentence rule", *(marks[name] for name in rated))
    for rule in comparison.rules:
        values = (number(getattr(rule, name).r, 3) for name in rated)
        rows.add_row(rule.fusion, rule.sentence_rule, *values)
    return rows


def refitted_table(counts: Mapping[str, int]) -> Table:
    """How many ratings each refitted score rests on."""
    rows = table("Refitted score", ">Ratings")
    for name, count in counts.items():
        rows.add_row(name, str(count))
    return rows


def trials_table(report: "Report") -> Table:
    """Each choice of competitors that was tried, with its agreement on the rows fitted to."""
    rows = table(">d_min", ">d_max", ">Competitors", ">Sentence r", ">Word r", "Saved")
    for trial in report.trials:
        selection = trial.selection
        rows.add_row(
            *(f"{value:g}" for value in (selection.d_min, selection.d_max, selection.count)),
            number(trial.sentence_r, 3),
            number(trial.word_r, 3),
            "yes" if trial == report.chosen else "",
        )
    return rows
