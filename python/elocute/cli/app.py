"""Put the commands together, and turn their errors into one line and an exit status."""

import os
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from elocute.cli import bench, prosody, rating, reading, recognition, serving, text_tools, training
from elocute.cli.terminal import note
from elocute.errors import ElocuteError
from elocute.reports.cells import plain

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for commands in reading, recognition, prosody, rating, training, text_tools, serving, bench:
    commands.register(app)


def _show_version(asked: bool) -> None:
    if asked:
        from elocute.environment import version_line

        print(version_line())
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, help="Show the version, model and instruction set."
        ),
    ] = False,
) -> None:
    """Score how well a text is read aloud, offline. Try `elocute demo`."""


def run() -> None:
    """Run the command that `sys.argv` names. Typer itself ends quietly on a closed pipe."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="elocute")
    except ElocuteError as error:
        message = str(error)
    except OSError as error:
        message = f"cannot write {error.filename or 'the output'}: {error.strerror or error}"
        # Python would otherwise fail again, and say so, as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    note(plain("error: ", "bold red") + plain(message, "not bold default"))
    sys.exit(1)
