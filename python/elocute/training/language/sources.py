"""Read text a line at a time, from files or from the caller's own lines."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from elocute.compression import READ_ERRORS, unpacked
from elocute.errors import TextError
from elocute.files import StrPath

# A file's path, or a collection in which each `Path` is a file and each `str` is text.
Text: TypeAlias = StrPath | Iterable[StrPath]

_LINE_END = re.compile(r"\r\n?|\n")


def read_lines(text: Text) -> Iterator[str]:
    """Every line, without its end. Files are UTF-8, plain or gzip."""
    for item in [Path(text)] if isinstance(text, str | os.PathLike) else text:
        if isinstance(item, str):
            yield from _LINE_END.split(item.removesuffix("\n").removesuffix("\r"))
        elif isinstance(item, os.PathLike):
            try:
                file = Path(item).open("rb")  # noqa: SIM115
            except OSError as error:
                raise TextError(f"cannot read {item}: {error.strerror or error}") from error
            with file:
                yield from decode_lines(file, os.fspath(item))
        else:
            raise TextError(f"a line of text must be a str, not {type(item).__name__}")


def decode_lines(file: io.BufferedReader, name: str) -> Iterator[str]:
    """The lines of an open file. `name` is for messages."""
    try:
        for line in io.TextIOWrapper(unpacked(file), encoding="utf-8-sig"):
            if "\0" in line:
                raise UnicodeError
            yield line.removesuffix("\n")
    except UnicodeError:
        raise TextError(f"{name} is not UTF-8 text: save it as plain text in UTF-8") from None
    except READ_ERRORS as error:
        raise TextError(f"cannot read {name}: {error}") from error
