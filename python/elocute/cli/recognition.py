"""The command that recognises speech."""

import typer


def register(app: typer.Typer) -> None:
    pass
