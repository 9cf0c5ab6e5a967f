"""Read pronunciation dictionaries in the format of Sphinx and CMUdict."""

import csv
import re
from collections.abc import ItemsView, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TypeAlias

from elocute.errors import ModelError
from elocute.files import StrPath
from elocute.models.sorted_lines import in_order, lines_of
from elocute.text.characters import normalize

Pronunciation: TypeAlias = tuple[str, ...]

MAX_BYTES = 200_000_000

# Any line but `word PH O NES`. Only these pass through Python while a file loads.
_UNTIDY_LINE = re.compile(r"\n(?![a-z'.-]++ [A-Z][A-Z0-9 ]*+\n)(.+)")
_COMMENT = re.compile(r"^(?:;;|#|//).*|\s#(?:\s.*|$)")
_HEADER = re.compile(r"words? (?:phone(?:me)?s|pronunciations?|ipa|arpabet)", re.IGNORECASE)
# The first entry, and the separator after its word if a spreadsheet saved it.
_FIRST_ENTRY = re.compile(r"^[^\w\n#;/]*+\w[^\s,;]*+ ?([,;](?!\d)|(?<=\")\t)?", re.MULTILINE)
_ALTERNATIVE = re.compile(r"\(\d++\)(?: |(?=[\s,;\"]))")
_PROBABILITY = re.compile(r"\d+\.\d+")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b]")


class Dictionary(Mapping[str, tuple[Pronunciation, ...]]):
    """Lower-case words, in sorted order, and their pronunciations, in the file's order.

    Entries stay in one text until they are looked up, which makes loading quick and lean.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        """Each line is a lower-case word and its phones, with spaces between them.

        One string may hold many lines.
        """
        self._text = "\n".join(lines).strip("\n").encode()
        if not in_order(self._text):
            self._text = "\n".join(sorted(self._lines(), key=_word)).encode()

    def __getitem__(self, word: str) -> tuple[Pronunciation, ...]:
        found = lines_of(self._text, f"{word}".encode(errors="surrogatepass")).decode()
        if not found or _word(found) != word:
            raise KeyError(word)
        return _pronunciations(found.rstrip("\n").split("\n"))

    def __iter__(self) -> Iterator[str]:
        return (word for word, _ in groupby(self._lines(), _word))

    def __len__(self) -> int:
        return self._size

    def items(self) -> ItemsView[str, tuple[Pronunciation, ...]]:
        return _Entries(self)

    @cached_property
    def _size(self) -> int:
        return sum(1 for _ in self)

    def _lines(self) -> Iterator[str]:
        return filter(None, self._text.decode().split("\n"))


class _Entries(ItemsView[str, tuple[Pronunciation, ...]]):
    """Walks the lines once, where the inherited view would search for every word."""

    _mapping: Dictionary

    def __iter__(self) -> Iterator[tuple[str, tuple[Pronunciation, ...]]]:
        for word, lines in groupby(self._mapping._lines(), _word):
            yield word, _pronunciations(list(lines))


def read_dictionary(path: StrPath) -> Dictionary:
    """Read a UTF-8 file with a word and its phones on each line.

    Further pronunciations repeat the word, with or without a number: `read(2) R IY D`.
    """
    text = _tidy_text(path)
    if text.isspace():
        raise ModelError(f"the dictionary {path} has no entries")
    return Dictionary([text])


def _tidy_text(path: StrPath) -> str:
    def tidy(line: re.Match[str]) -> str:
        try:
            return "\n" + _tidy_line(line[1], separator)
        except (ValueError, csv.Error) as error:
            number = line.string.count("\n", 0, line.start(1))
            raise ModelError(f"{path}, line {number}: {error}") from None

    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise ModelError(f"the dictionary {path} is over the limit of {MAX_BYTES:,} bytes")
        text = f"\n{Path(path).read_text(encoding='utf-8-sig')}\n"
    except OSError as error:
        raise ModelError(f"cannot read the dictionary {path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise ModelError(f"{path}, line {number}: not UTF-8 text; save it as UTF-8") from error
    separator = first[1] if (first := _FIRST_ENTRY.search(text)) else None
    return _UNTIDY_LINE.sub(tidy, _ALTERNATIVE.sub(" ", text))


def _tidy_line(line: str, separator: str | None) -> str:
    """The entry as `Dictionary` wants it, or nothing for a comment, header or empty row."""
    if _CONTROL.search(line):
        raise ValueError("it has control characters; save the file as plain UTF-8 text")
    line = _COMMENT.sub("", line.strip())
    if separator:
        line = " ".join(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
    if not line.strip() or _HEADER.fullmatch(" ".join(line.split())):
        return ""
    word, *phones = line.split()
    while phones and _PROBABILITY.fullmatch(phones[0]):
        del phones[0]
    if not phones:
        raise ValueError(f"{word[:40]!r} has no phones")
    word = normalize(word).lower()
    return " ".join([word, *phones])


def _word(line: str) -> str:
    return line.partition(" ")[0]


def _pronunciations(lines: list[str]) -> tuple[Pronunciation, ...]:
    if len(lines) == 1:
        return (tuple(lines[0].split()[1:]),)
    return tuple(dict.fromkeys(tuple(line.split()[1:]) for line in lines))
