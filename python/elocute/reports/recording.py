"""One recording's scores or alignment, for a terminal."""

from dataclasses import asdict

from rich.console import Group
from rich.text import Text

from elocute.reports.cells import number, plain, status, table, times
from elocute.reports.notes import (
    EXPLANATIONS,
    delivery_notes,
    how_read,
    insertion_note,
    phone_name,
    poor_phones,
)
from elocute.results import Alignment, Result
from elocute.transcripts import Recognition


def score_report(result: Result, ipa: bool = True) -> Group:
    """The sentence's scores, then each word's. Without `ipa`, phones have the model's names."""
    verdict = Text.assemble("Status: ", status(result.status))
    if result.status in EXPLANATIONS:
        verdict.append(f" ({EXPLANATIONS[result.status]})")
    if result.scores is None:
        return Group(verdict, *warning_lines(result))
    scores = Text("   ").join(
        Text.assemble(f"{name.capitalize()} ", (str(score), "bold"))
        for name, score in asdict(result.scores).items()
        if score is not None
    )
    verdict.append(f"   Level {result.level} of 5")
    words = table("Word", ">Score", "Status", "Notes")
    for word in result.words:
        notes = [*poor_phones(word, ipa), *how_read(word)]
        words.add_row(
            plain(word.text),
            number(word.score),
            status(word.status or ""),
            Text("\n").join(map(plain, notes)),
        )
    inserted = map(insertion_note, result.insertions)
    extras = [Text(), *map(plain, inserted)] if result.insertions else []
    delivery = ["; ".join(delivery_notes(result.delivery))] if result.delivery else []
    return Group(scores, verdict, *delivery, *warning_lines(result), "", words, *extras)


def alignment_report(alignment: Alignment, ipa: bool = True) -> Group:
    """Each word's times, and when each of its phones starts."""
    words = table("Word", ">Start", ">End", "Phones, each with its start")
    for word in alignment.words:
        phones = Text("  ").join(
            # A phone and its time never wrap apart, as no space stands between them.
            plain(phone_name(phone, ipa), "bold") + Text(f"@{number(phone.start, 2)}", "not bold")
            for phone in word.phones
        )
        notes = Text("\n").join([phones, *map(plain, how_read(word))])
        words.add_row(plain(word.text), *times(word.start, word.end), notes)
    return Group(
        Text(f"Duration: {alignment.duration:.2f} s"), *warning_lines(alignment), "", words
    )


def warning_lines(result: Result | Alignment | Recognition) -> list[Text]:
    return [Text(f"Warnings: {', '.join(result.warnings)}", "yellow")] if result.warnings else []
