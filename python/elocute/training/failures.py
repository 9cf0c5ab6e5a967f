"""Gather and name the rows of a batch that failed."""

from collections.abc import Iterable, Mapping

from elocute.batch import Failure, Row


def failures_of(rows: Iterable[Row], outcomes: Iterable[object]) -> dict[str, str]:
    """The error of each row whose outcome is a `Failure`, by its id."""
    pairs = zip(rows, outcomes, strict=True)
    return {row.id: outcome.error for row, outcome in pairs if isinstance(outcome, Failure)}


def first_failure(failures: Mapping[str, str]) -> str:
    """The end of a message about too few usable rows. Empty if none failed."""
    return next((f"; row {row_id!r} failed: {error}" for row_id, error in failures.items()), "")
