"""The commands that work on dictionaries and text: `g2p` and `lm`."""

import typer

from elocute.cli import g2p, lm


def register(app: typer.Typer) -> None:
    app.add_typer(g2p.app, name="g2p")
    app.add_typer(lm.app, name="lm")
