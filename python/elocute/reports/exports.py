"""Write alignments and scores as Praat TextGrids, NIST CTM and CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, TypeAlias

from elocute.errors import OptionError
from elocute.files import StrPath, write_text
from elocute.results import Alignment, Phone, Result, Seconds, Word
from elocute.transcripts import Recognition

Timed: TypeAlias = Result | Alignment
Interval: TypeAlias = tuple[Seconds, Seconds, str]
_Entry: TypeAlias = tuple[str, Seconds | None, Seconds | None, float | None]

# The byte-order mark is what makes Excel read the file as UTF-8.
CSV_HEADER = (
    "\ufeffid,unit,word_number,word,phone,ipa,start,end,score,status,heard,"
    "accuracy,fluency,prosody,completeness\r\n"
)
_COLUMNS = CSV_HEADER[1:].strip().split(",")
# Where a cell can start, also for a spreadsheet that splits at semicolons or tabs.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@])")


def export(result: Timed | Recognition, path: StrPath) -> None:
    """Write a `.TextGrid`, `.ctm` or `.csv` file, as the suffix says. Its name is the id inside.

    >>> export(Aligner().align("take.webm", "The airport is so big."), "take.TextGrid")
    """
    target = Path(path)
    writer = WRITERS.get(target.suffix[1:].lower())
    if writer is None:
        raise OptionError(f"cannot export to {target.name}: name it .TextGrid, .ctm or .csv")
    write_text(target, writer(result, target.stem))


def to_textgrid(result: Timed) -> str:
    """Praat's long text format: tiers of words and phones, and for scores four more."""
    words = _timed(result).words
    phones = [phone for word in words for phone in word.phones]
    tiers = {"words": _intervals(words, "text"), "phones": _intervals(phones, "phone")}
    if isinstance(result, Result):
        tiers["word scores"] = _intervals(words, "score")
        tiers["phone scores"] = _intervals(phones, "score")
        tiers["heard"] = _intervals(phones, "heard")
        tiers["insertions"] = [(i.start, i.end, i.text or i.kind) for i in result.insertions]
    end = max([result.duration, *(interval[1] for tier in tiers.values() for interval in tier)])
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    lines += ["xmin = 0", f"xmax = {end}", "tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, labelled) in enumerate(tiers.items(), 1):
        intervals = list(_without_gaps(labelled, end))
        lines.append(
            f'    item [{number}]:\n        class = "IntervalTier"\n        name = "{name}"\n'
            f"        xmin = 0\n        xmax = {end}\n        intervals: size = {len(intervals)}"
        )
        for index, (xmin, xmax, label) in enumerate(intervals, 1):
            text = label.replace('"', '""').replace("\0", "")
            lines.append(
                f"        intervals [{index}]:\n            xmin = {xmin}\n"
                f'            xmax = {xmax}\n            text = "{text}"'
            )
    return "\n".join(lines) + "\n"


def to_ctm(
    result: Timed | Recognition, name: str = "take", unit: Literal["word", "phone"] = "word"
) -> str:
    """A line per word or phone that was said. A score, over 100, fills the confidence column."""
    if isinstance(result, Recognition) and unit == "word":
        entries: list[_Entry] = [(w.text, w.start, w.end, w.confidence) for w in result.words]
    elif unit == "word":
        entries = [_entry(word.text, word) for word in _timed(result).words]
    elif unit == "phone":
        entries = [_entry(p.phone, p) for word in _timed(result).words for p in word.phones]
    else:
        raise OptionError(f"unit must be 'word' or 'phone', not {unit!r}")
    source = re.sub(r"^;|^$", "_", _one_field(name))  # a leading ;; would make a comment
    return "".join(
        f"{source} 1 {start:.2f} {end - start:.2f} {_one_field(label)}"
        + ("\n" if confidence is None else f" {confidence:.2f}\n")
        for label, start, end, confidence in entries
        if start is not None and end is not None
    )


def to_csv(result: Timed, name: str = "take") -> str:
    """A row for the recording, and one for each word, phone and insertion."""
    return CSV_HEADER + csv_lines(name, _rows(_timed(result)))


def csv_lines(name: str, rows: Iterable[Mapping[str, Any]]) -> str:
    """Rows under `CSV_HEADER`, with an apostrophe before whatever could run as a formula."""
    output = io.StringIO()
    writer = csv.DictWriter(output, _COLUMNS)
    for row in rows:
        cells = {"id": name, **row}.items()
        writer.writerow({k: _FORMULA.sub("'", v) if isinstance(v, str) else v for k, v in cells})
    return output.getvalue()


WRITERS: Mapping[str, Callable[[Any, str], str]] = {
    "textgrid": lambda result, _: to_textgrid(result),
    "ctm": to_ctm,
    "csv": to_csv,
}


def _timed(result: object) -> Timed:
    if not isinstance(result, Timed):
        raise OptionError(
            f"this export is for scores and alignments, not a {type(result).__name__}"
        )
    return result


def _entry(label: str, item: Word | Phone) -> _Entry:
    return label, item.start, item.end, None if item.score is None else item.score / 100


def _intervals(items: Iterable[Word | Phone], field: str) -> list[Interval]:
    return [
        (item.start, item.end, str(label))
        for item in items
        if item.start is not None and item.end is not None
        if (label := getattr(item, field)) is not None
    ]


def _without_gaps(intervals: list[Interval], end: Seconds) -> Iterator[Interval]:
    """Praat needs each tier covered once from start to end."""
    reached: Seconds = 0
    for start, stop, label in sorted(intervals):
        if start > reached:
            yield reached, start, ""
            reached = start
        if stop > reached:
            yield reached, stop, label
            reached = stop
    if end > reached:
        yield reached, end, ""


def _one_field(text: str) -> str:
    return re.sub(r"\s", "_", text)


def _rows(result: Timed) -> Iterator[dict[str, Any]]:
    whole: dict[str, Any] = {"unit": "recording", "start": 0, "end": result.duration}
    if isinstance(result, Result):
        scores = asdict(result.scores) if result.scores else {}
        whole |= {"score": scores.pop("overall", None), "status": result.status, **scores}
    yield whole
    for number, word in enumerate(result.words, 1):
        place = {"word_number": number, "word": word.text}
        yield {"unit": "word", **place, **_measures(word), "status": word.status}
        for phone in word.phones:
            names = {"phone": phone.phone, "ipa": phone.ipa, "heard": phone.heard}
            yield {"unit": "phone", **place, **names, **_measures(phone)}
    for extra in result.insertions if isinstance(result, Result) else ():
        yield {"unit": extra.kind, "word": extra.text, "start": extra.start, "end": extra.end}


def _measures(item: Word | Phone) -> dict[str, Any]:
    return {"start": item.start, "end": item.end, "score": item.score}
