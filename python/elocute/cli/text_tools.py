"""The commands that work on dictionaries and text."""

import typer


def register(app: typer.Typer) -> None:
    pass
