"""Read which words of a manifest's rows are prominent."""

import re
from collections.abc import Mapping
from typing import Any

from elocute.batch import Row
from elocute.errors import ManifestError
from elocute.text import tokenize
from elocute.training.ratings import list_field

_MARKED = re.compile(r"\*++[^*]++\*++")
_LABELS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def read_labels(row: Row) -> list[bool | None]:
    """Per word, from `words[].prominent`, or else from *asterisks* in the text.

    In `words`, a word with no label is left out of training.
    """
    tokens = tokenize(row.text)
    try:
        given = [_label(entry) for entry in list_field(row.fields, "words")]
    except ValueError as error:
        raise ManifestError(str(error)) from None
    if any(label is not None for label in given):
        if len(given) != len(tokens):
            raise ManifestError(f"'words' has {len(given)} entries for {len(tokens)} words")
        return given
    if "*" in _MARKED.sub("", row.text):
        raise ManifestError("an asterisk in the text has no partner: mark a word as *word*")
    marked = bytearray(len(row.text))
    for found in _MARKED.finditer(row.text):
        marked[found.start() : found.end()] = b"\1" * len(found[0])
    return [any(marked[slice(*token.span)]) for token in tokens]


def _label(entry: Any) -> bool | None:
    if not isinstance(entry, Mapping):
        raise ValueError(
            f'a word must be an object such as {{"prominent": true}}, not {entry!r:.40}'
        )
    value = {str(name).strip().lower(): value for name, value in entry.items()}.get("prominent")
    if value is None:
        return None
    if (name := str(value).strip().lower()) not in _LABELS:
        raise ValueError(f"'prominent' must be true or false, not {value!r:.40}")
    return _LABELS[name]
