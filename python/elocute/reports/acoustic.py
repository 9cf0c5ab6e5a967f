"""A corpus's coverage and the passes of training, for a terminal."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from elocute.reports.batches import failure_lines
from elocute.reports.cells import plain
from elocute.training.acoustic.records import RARE, Coverage, Pass, Report

_LISTED = 10


def coverage_lines(coverage: Coverage) -> Iterator[Text]:
    """What the corpus holds, and then what is wrong with it."""
    phones, words = coverage.phones, coverage.words
    yield plain(
        f"Usable recordings: {coverage.recordings:,} ({coverage.duration / 60:,.1f} minutes). "
        f"Words: {sum(words.values()):,}, of which {len(words):,} differ; "
        f"the dictionary has {coverage.dictionary_words:,}. "
        f"Phones heard: {sum(map(bool, phones.values()))} of {len(phones)}."
    )
    if rare := [f"{phone} ({count})" for phone, count in coverage.rare_phones.items()]:
        yield plain(f"Phones said fewer than {RARE} times: {', '.join(rare)}", "yellow")
    if guessed := [f"{word} ({said})" for word, said in coverage.guessed.items()]:
        yield plain(f"Unknown words, with guessed phones: {_some(guessed)}", "yellow")
    if coverage.unusable:
        yield plain(f"Recordings left out as unusable: {len(coverage.unusable):,}", "red")
        yield from failure_lines(coverage.unusable)


def phones_line(coverage: Coverage) -> Text:
    """Every phone with its count, the commonest first."""
    ranked = sorted(coverage.phones.items(), key=lambda item: -item[1])
    return plain("Phones: " + ", ".join(f"{phone} ({count:,})" for phone, count in ranked))


def pass_line(done: Pass) -> Text:
    """Such as "Pass 3 of 19, monophones, 102 states x 1 Gaussian: log likelihood -147.43"."""
    left_out = f"; {len(done.unaligned):,} not aligned" if done.unaligned else ""
    return plain(
        f"Pass {done.number} of {done.passes}, {done.stage}, {done.senones:,} states x "
        f"{done.gaussians} Gaussian{'s' * (done.gaussians != 1)}: "
        f"log likelihood {done.log_likelihood:.2f}{left_out}"
    )


def unaligned_lines(report: Report) -> Iterator[Text]:
    """The recordings that the last pass left out, if any."""
    if report.passes and (ids := report.passes[-1].unaligned):
        yield plain(f"Left out, since they do not fit their text: {_some(ids)}", "yellow")


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
