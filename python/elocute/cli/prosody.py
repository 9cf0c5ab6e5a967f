"""The commands about tune and rhythm."""

import typer


def register(app: typer.Typer) -> None:
    pass
