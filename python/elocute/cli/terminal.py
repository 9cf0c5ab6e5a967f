"""Write results to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

    from elocute.batch import Progress


def _console(**settings: Any) -> "Console":
    from rich.console import Console  # late, since JSON needs none of it

    return Console(**settings)


def show(report: "RenderableType") -> None:
    """Print a report, coloured if it goes to a terminal."""
    _console(markup=False, emoji=False, highlight=False).print(report)


def show_json(data: Mapping[str, Any]) -> None:
    """Print one line of ASCII, which any terminal and any encoding can take."""
    print(json.dumps(data), flush=True)


def note(*lines: "Text") -> None:
    """Tell the user something, with no line breaks added."""
    console = _console(stderr=True, soft_wrap=True)
    for line in lines:
        console.print(line)


def has_ipa() -> bool:
    """Whether standard output can encode IPA."""
    return _console().encoding.startswith("utf")


@contextmanager
def progress_bar(action: str, wanted: bool = True) -> Iterator[Callable[["Progress"], None]]:
    """Give a function that moves a bar, which is drawn only if standard error is a terminal."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich import progress

    with progress.Progress(
        action,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "{task.description}",
        console=_console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda now: bar.update(
            task,
            completed=now.done,
            total=now.total,
            description=f"{now.failed} failed" if now.failed else "",
        )
