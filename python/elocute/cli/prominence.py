"""The command that trains word prominence from labelled recordings."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from elocute.cli import ROWS_FAILED, options
from elocute.cli.terminal import note, progress_bar, show, show_json
from elocute.reports.cells import plain


def prominence(
    manifest: Annotated[
        Path, Option(metavar="PATH", help="Recordings, with *prominent* words in asterisks.")
    ],
    output: Annotated[Path, Option(metavar="FILE", help="The file for score --prominence.")],
    classifier: Annotated[
        Literal["mlp", "tree"], Option(help="A small neural network, or a decision tree.")
    ] = "mlp",
    balance: Annotated[bool, Option(help="Give both classes as many words to train on.")] = True,
    by: Annotated[
        Literal["speaker", "language"],
        Option(help="The column that groups the train × test table."),
    ] = "speaker",
    model: Annotated[
        list[str] | None,
        Option(metavar="LANGUAGE=FOLDER", help="An acoustic model for each language but English."),
    ] = None,
    function_words: Annotated[
        Path | None, Option(metavar="FILE", help="Those languages' function words.")
    ] = None,
    as_json: options.Json = False,
    lexicon: options.Lexicon = None,
    jobs: options.Jobs = None,
) -> None:
    """Train word prominence on your own labels."""
    from elocute.batch import read_manifest
    from elocute.files import check_output
    from elocute.reports.batches import failure_lines
    from elocute.reports.prosody import prominence_report
    from elocute.training.language.sources import read_lines
    from elocute.training.prosody.prominence import train

    named = [entry.partition("=") for entry in model or ()]
    if not all(language and folder for language, _, folder in named):
        raise typer.BadParameter("--model takes a language and a folder, as in es=spanish-model")
    check_output(output, manifest, function_words, lexicon)
    with progress_bar("Measuring") as move:
        report = train(
            read_manifest(manifest),
            output,
            classifier=classifier,
            balance=balance,
            by=by,
            models={language: folder for language, _, folder in named},
            function_words=list(read_lines(function_words or ())),
            lexicon=lexicon,
            jobs=jobs,
            progress=move,
        )
    if as_json:
        show_json(report.to_dict())
    else:
        show(prominence_report(report))
    note(*failure_lines(report.failures), plain(f"Saved. Score with: --prominence {output}"))
    if report.failures:
        raise typer.Exit(ROWS_FAILED)
