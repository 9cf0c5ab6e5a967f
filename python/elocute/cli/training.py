"""The commands that train and adapt acoustic models."""

import typer


def register(app: typer.Typer) -> None:
    pass
