"""One recording's scores or alignment, for a terminal."""

from collections.abc import Iterator
from dataclasses import asdict

from rich.console import Group
from rich.text import Text

from elocute.reports.cells import number, plain, status, table, times
from elocute.results import Alignment, Insertion, Phone, Result, Word

_EXPLANATIONS = {
    "partial": "part of the text was not read",
    "no_speech": "nobody speaks in the recording",
    "off_script": "something other than the text was said",
}


def score_report(result: Result, ipa: bool = True) -> Group:
    """The sentence's scores, then each word's. Without `ipa`, phones have the model's names."""
    verdict = Text.assemble("Status: ", status(result.status))
    if result.status in _EXPLANATIONS:
        verdict.append(f" ({_EXPLANATIONS[result.status]})")
    if result.scores is None:
        return Group(verdict, *_warnings(result))
    scores = Text("   ").join(
        Text.assemble(f"{name.capitalize()} ", (str(score), "bold"))
        for name, score in asdict(result.scores).items()
        if score is not None
    )
    verdict.append(f"   Level {result.level} of 5")
    words = table("Word", ">Score", "Status", "Notes")
    for word in result.words:
        notes = [*_poor_phones(word, ipa), *_reading(word)]
        words.add_row(
            plain(word.text),
            number(word.score),
            status(word.status or ""),
            Text("\n").join(map(plain, notes)),
        )
    extras = [Text(), *map(_insertion, result.insertions)] if result.insertions else []
    return Group(scores, verdict, *_warnings(result), "", words, *extras)


def alignment_report(alignment: Alignment, ipa: bool = True) -> Group:
    """Each word's times, and when each of its phones starts."""
    words = table("Word", ">Start", ">End", "Phones, each with its start")
    for word in alignment.words:
        phones = Text("  ").join(
            # A phone and its time never wrap apart, as no space stands between them.
            plain(_name(phone, ipa), "bold") + Text(f"@{number(phone.start, 2)}", "not bold")
            for phone in word.phones
        )
        notes = Text("\n").join([phones, *map(plain, _reading(word))])
        words.add_row(plain(word.text), *times(word.start, word.end), notes)
    return Group(Text(f"Duration: {alignment.duration:.2f} s"), *_warnings(alignment), "", words)


def _warnings(result: Result | Alignment) -> list[Text]:
    return [Text(f"Warnings: {', '.join(result.warnings)}", "yellow")] if result.warnings else []


def _name(phone: Phone, ipa: bool) -> str:
    return phone.ipa if ipa else phone.phone


def _poor_phones(word: Word, ipa: bool) -> Iterator[str]:
    """Phones that were replaced or left out, or else a mispronounced word's weakest."""
    judged = [phone for phone in word.phones if phone.score is not None]
    if word.status == "omitted" or not judged:
        return
    wrong = [phone for phone in judged if phone.heard != phone.phone]
    for phone in wrong:
        heard = phone.heard_ipa if ipa else phone.heard
        fault = f"sounded like /{heard}/" if heard else "was left out"
        yield f"/{_name(phone, ipa)}/ {fault}"
    if word.status == "mispronounced" and not wrong:
        yield f"/{_name(min(judged, key=lambda phone: phone.score or 0), ipa)}/ was unclear"


def _reading(word: Word) -> Iterator[str]:
    if word.variant:
        yield f"sounded like the {word.variant} variant"
    if word.spoken:
        yield f'stands for "{word.spoken}"'
    if word.guessed:
        yield "pronunciation guessed"


def _insertion(insertion: Insertion) -> Text:
    what = f'Repeated "{insertion.text}"' if insertion.kind == "repetition" else "Extra speech"
    return plain("{} from {} to {} s".format(what, *times(insertion.start, insertion.end)))
