"""What was recognised, and how many words were wrong, for a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Table

from elocute.batch import Failure
from elocute.reports.cells import number, plain, status, table, times
from elocute.reports.recording import warning_lines
from elocute.transcripts import Recognition

if TYPE_CHECKING:
    from elocute.training.transcription import Evaluation


def recognition_report(result: Recognition) -> Group:
    """The text, then each word's times and confidence, then any alternatives."""
    if not result.words:
        return Group(plain("Nothing was recognised.", "yellow"), *warning_lines(result))
    words = table("Word", ">Start", ">End", ">Confidence")
    for word in result.words:
        words.add_row(plain(word.text), *times(word.start, word.end), number(word.confidence, 2))
    parts: list[RenderableType] = [plain(result.text, "bold"), *warning_lines(result), "", words]
    if len(result.alternatives) > 1:
        others = table("Alternative", ">Score")
        for alternative in result.alternatives:
            others.add_row(plain(alternative.text), number(alternative.score, 1))
        parts += ["", others]
    return Group(*parts)


def recognitions_table(outcomes: Iterable[tuple[str, Recognition | Failure]]) -> Table:
    """Each id with its text."""
    rows = table("Id", "Text", ">Confidence", "Warnings")
    for row_id, outcome in outcomes:
        if isinstance(outcome, Failure):
            rows.add_row(plain(row_id), status("failed"))
        else:
            confidence, warnings = number(outcome.confidence, 2), ", ".join(outcome.warnings)
            rows.add_row(plain(row_id), plain(outcome.text), confidence, warnings)
    return rows


def errors_table(found: "Evaluation") -> Table:
    """The word error rate and its parts."""
    errors = found.errors
    rows = table(">Word error rate", ">Words", ">Substitutions", ">Deletions", ">Insertions")
    counts = errors.words, errors.substitutions, errors.deletions, errors.insertions
    rows.add_row(f"{errors.rate:.1%}", *map(str, counts))
    return rows
