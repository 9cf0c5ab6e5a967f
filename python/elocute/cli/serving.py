"""The commands that start the service and describe the install."""

import typer


def register(app: typer.Typer) -> None:
    pass
