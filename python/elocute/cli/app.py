"""Put the commands together, and turn their errors into one line and an exit status."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from elocute.errors import ElocuteError

# Each command's module. Typer takes time over every option, so only the one called is loaded.
_MODULES = {
    "demo": "reading",
    "score": "reading",
    "align": "reading",
    "recognize": "recognition",
    "compare": "prosody",
    "prominence": "prominence",
    "evaluate": "rating",
    "calibrate": "rating",
    "train": "training",
    "adapt": "training",
    "serve": "serving",
    "info": "serving",
    "bench": "bench",
    "g2p": "g2p",
    "lm": "lm",
}


def _show_version(asked: bool) -> None:
    if asked:
        from elocute.environment import version_line

        print(version_line())
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, help="Show the version, model and instruction set."
        ),
    ] = False,
) -> None:
    """Score how well a text is read aloud, offline. Try `elocute demo`."""


def _app(called: str) -> typer.Typer:
    """With all the commands, unless `called` names one."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in [called] if called in _MODULES else _MODULES:
        module = import_module(f"elocute.cli.{_MODULES[name]}")
        if hasattr(module, name):
            app.command()(getattr(module, name))
        else:
            app.add_typer(module.app, name=name)
    return app


def run() -> None:
    """Run the command that `sys.argv` names. Typer itself ends quietly on a closed pipe."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _app("".join(sys.argv[1:2]))(prog_name="elocute")
    except ElocuteError as error:
        message = str(error)
    except OSError as error:
        message = f"cannot write {error.filename or 'the output'}: {error.strerror or error}"
        # Python would otherwise fail again, and say so, as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    from elocute.cli.terminal import note
    from elocute.reports.cells import plain

    note(plain("error: ", "bold red") + plain(message, "not bold default"))
    sys.exit(1)
