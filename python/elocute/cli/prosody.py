"""The command that compares a reading's tune and rhythm with a model reading's."""

from pathlib import Path
from typing import Annotated

import typer

import elocute
from elocute.cli import options
from elocute.cli.terminal import show, show_json


def compare(
    learner: Annotated[str, typer.Argument(help="The imitation, or - for standard input.")],
    reference: Annotated[str, typer.Argument(help="The model reading.")],
    text: Annotated[str, typer.Argument(help="The text that both read, in quotes.")],
    as_json: options.Json = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page with both pitch curves.")
    ] = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
) -> None:
    """Score how closely a reading imitates a model reading: rhythm, intonation and timbre."""
    from elocute.cli.jobs import audio_source
    from elocute.files import check_output

    if html:
        check_output(html, learner, reference, dictionary, lexicon)
    audio = audio_source(learner, twice=html is not None)
    comparison = elocute.compare(
        audio, reference, text, model=model, dictionary=dictionary, lexicon=lexicon
    )
    if html:
        elocute.Report(comparison, audio, reference=reference).save(html)
    if as_json:
        show_json(comparison.to_dict())
    else:
        from elocute.reports.prosody import comparison_report

        show(comparison_report(comparison))
