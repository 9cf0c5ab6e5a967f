"""The commands about tune and rhythm: `compare` and `prominence`."""

from typing import Annotated

import typer

import elocute
from elocute.cli import options
from elocute.cli.prominence import prominence
from elocute.cli.terminal import show, show_json


def register(app: typer.Typer) -> None:
    for command in compare, prominence:
        app.command()(command)


def compare(
    learner: Annotated[str, typer.Argument(help="The imitation, or - for standard input.")],
    reference: Annotated[str, typer.Argument(help="The model reading.")],
    text: Annotated[str, typer.Argument(help="The text that both read, in quotes.")],
    as_json: options.Json = False,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
) -> None:
    """Score how closely a reading imitates a model reading: rhythm, intonation and timbre."""
    from elocute.cli.jobs import audio_source
    from elocute.reports.prosody import comparison_report

    comparison = elocute.compare(
        audio_source(learner), reference, text, model=model, dictionary=dictionary, lexicon=lexicon
    )
    if as_json:
        show_json(comparison.to_dict())
    else:
        show(comparison_report(comparison))
