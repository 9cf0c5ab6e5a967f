"""Build HTML in which every plain string is escaped."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias


class Html(str):
    """Markup, which is not escaped again."""

    __slots__ = ()


Child: TypeAlias = str | Iterable["Child"] | None


def joined(children: Child) -> Html:
    """Markup as it is, text escaped, and None left out."""
    if isinstance(children, Html):
        return children
    if isinstance(children, str):
        return Html(escape(children))
    return Html("".join(map(joined, children or ())))


def tag(selector: str, *children: Child, **attributes: str | float | None) -> Html:
    """An element, with its classes after dots. Underscores in attributes' names become hyphens.

    >>> tag("b.word", "<3", data_start=1.5)
    '<b class="word" data-start="1.5">&lt;3</b>'
    """
    name, _, classes = selector.partition(".")
    listed = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in {"class": classes.replace(".", " ") or None, **attributes}.items()
        if value is not None
    )
    return Html(f"<{name}{listed}>{joined(children)}</{name}>")
