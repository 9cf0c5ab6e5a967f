"""The pieces of terminal tables. Users' text enters them only through `plain`."""

import unicodedata

from rich import box
from rich.table import Column, Table
from rich.text import Text

from elocute.results import Seconds

_STATUS_STYLES = {"ok": "green", "correct": "green", "partial": "yellow", "omitted": "yellow"}


def plain(text: str, style: str = "") -> Text:
    """Text that is never markup, with control and invisible characters spelled out."""
    if not text.isprintable():
        text = "".join(
            c if c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1]
            for c in text
        )
    return Text(text, style)


def status(name: str) -> Text:
    """The status of a word or a recording, in its colour."""
    return Text(name, _STATUS_STYLES.get(name, "bold red"))


def number(value: float | None, decimals: int = 0) -> str:
    """A dash stands for what was not measured."""
    return "-" if value is None else f"{value:.{decimals}f}"


def times(start: Seconds | None, end: Seconds | None) -> tuple[str, str]:
    """To the hundredth of a second, which is one frame."""
    return number(start, 2), number(end, 2)


def table(*headings: str) -> Table:
    """A table that wraps and never cuts. A heading that starts with ">" is right-aligned."""
    columns = (
        Column(name.lstrip(">"), justify="right" if name[0] == ">" else "left", overflow="fold")
        for name in headings
    )
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
