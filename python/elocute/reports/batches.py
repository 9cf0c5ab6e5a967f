"""Many recordings' outcomes for a terminal, a row each."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from rich.table import Table
from rich.text import Text

from elocute.batch import Failure, Progress
from elocute.reports.cells import number, plain, status, table, times
from elocute.results import Alignment, Result

_LISTED_FAILURES = 10


def scores_table(outcomes: Iterable[tuple[str, Result | Failure]]) -> Table:
    """Each id with its overall score and the words that were flagged."""
    rows = table("Id", "Status", ">Overall", "Flagged words", "Warnings")
    for row_id, outcome in outcomes:
        if isinstance(outcome, Failure):
            rows.add_row(plain(row_id), status("failed"))
            continue
        flagged = [w.text for w in outcome.words if outcome.scores and w.status != "correct"]
        rows.add_row(
            plain(row_id),
            status(outcome.status),
            number(outcome.scores.overall if outcome.scores else None),
            plain(", ".join(flagged)),
            ", ".join(outcome.warnings),
        )
    return rows


def alignments_table(outcomes: Iterable[tuple[str, Alignment | Failure]]) -> Table:
    """Each id with the times at which its speech starts and ends."""
    rows = table("Id", "Status", ">Words", ">Start", ">End", "Warnings")
    for row_id, outcome in outcomes:
        if isinstance(outcome, Failure):
            rows.add_row(plain(row_id), status("failed"))
            continue
        words = outcome.words
        rows.add_row(
            plain(row_id),
            status("ok"),
            str(len(words)),
            *times(words[0].start, words[-1].end),
            ", ".join(outcome.warnings),
        )
    return rows


def failure_lines(errors: Mapping[str, str]) -> Iterator[Text]:
    """The first few errors, by their rows' ids."""
    for row_id, error in islice(errors.items(), _LISTED_FAILURES):
        yield plain(f"{row_id}: {error}", "red")
    if len(errors) > _LISTED_FAILURES:
        yield Text(f"... and {len(errors) - _LISTED_FAILURES} more failed", "red")


def summary(progress: Progress) -> str:
    """Such as "20 recordings: 19 done (5 from an earlier run), 1 failed"."""
    earlier = f" ({progress.resumed} from an earlier run)" if progress.resumed else ""
    return (
        f"{progress.done} recording{'s' * (progress.done != 1)}: "
        f"{progress.done - progress.failed} done{earlier}, {progress.failed} failed"
    )
