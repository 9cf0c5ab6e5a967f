"""The commands that take recordings with raters' marks: `evaluate` and `calibrate`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

import elocute
from elocute.cli import ROWS_FAILED, options
from elocute.cli.terminal import note, progress_bar, show, show_json
from elocute.reports.cells import plain
from elocute.reports.training import agreement_table, refitted_table, rules_table, trials_table


def register(app: typer.Typer) -> None:
    for command in evaluate, calibrate:
        app.command()(command)


def evaluate(
    manifest: options.RatedManifest,
    as_json: options.Json = False,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Plot the scores against the marks: PNG, SVG or PDF."),
    ] = None,
    jobs: options.Jobs = None,
    method: options.Method = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
    calibration: options.Calibration = None,
    native_language: options.NativeLanguage = None,
    native_model: options.NativeModel = None,
    variants: options.Variants = None,
    fusion: options.Fusion = None,
    sentence_rule: options.SentenceRule = None,
    all_rules: options.AllRules = False,
) -> None:
    """Measure how well the scores agree with raters' marks."""
    from elocute.batch import read_manifest
    from elocute.cli.outputs import check_output
    from elocute.training import agreement, rules

    if plot:
        from elocute.reports.plot import plot_format, save_plot

        if all_rules:
            raise typer.BadParameter("--plot shows one rule, so it cannot go with --all-rules")
        plot_format(plot)
        check_output(plot, manifest)
    rows = read_manifest(manifest)
    scorer = elocute.Scorer(
        method,
        model=model,
        dictionary=dictionary,
        lexicon=lexicon,
        calibration=calibration,
        native_language=native_language,
        native_model=native_model,
        variants=variants,
        fusion=fusion,
        sentence_rule=sentence_rule,
    )
    if all_rules and (scorer.method != "nbest" or fusion or sentence_rule):
        raise typer.BadParameter("--all-rules needs --method nbest, and no rule of its own")
    found: agreement.Agreement | rules.Comparison
    with progress_bar("Scoring") as move:
        if all_rules:
            found = rules.compare_rules(scorer, rows, jobs=jobs, progress=move)
            table = rules_table(found)
        else:
            found = agreement.evaluate(scorer, rows, jobs=jobs, progress=move)
            table = agreement_table(found)
    if as_json:
        show_json({"method": scorer.method, **found.to_dict()})
    else:
        show(table)
    if plot and isinstance(found, agreement.Agreement):
        save_plot(found, plot)
    failed = len(found.failures)
    outcome = f"{failed} failed and counted as 0" if failed else "0 failed"
    _finish(f"Rated recordings: {found.recordings}, of which {outcome}", found.failures)


def calibrate(
    manifest: options.RatedManifest,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The file for --calibration.")],
    jobs: options.Jobs = None,
    method: options.Method = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
    native_language: options.NativeLanguage = None,
    native_model: options.NativeModel = None,
    variants: options.Variants = None,
    sweep: options.Sweep = False,
) -> None:
    """Fit the scores to your own raters' marks."""
    from elocute.batch import read_manifest
    from elocute.cli.outputs import check_output
    from elocute.scoring.nbest.curves import load_calibration
    from elocute.training import calibration, nbest

    method = method or ("nbest" if model else "learned")
    for_nbest = {
        "--model": model,
        "--native-language": native_language,
        "--native-model": native_model,
        "--variants": variants,
        "--sweep": sweep,
    }
    if method != "nbest" and (given := [name for name, value in for_nbest.items() if value]):
        raise typer.BadParameter(f"{given[0]} needs --method nbest")
    rows = read_manifest(manifest)
    check_output(output, manifest, dictionary, lexicon)
    with progress_bar("Calibrating") as move:
        if method == "nbest":
            report = nbest.calibrate(
                rows,
                output,
                sweep=sweep,
                native_language=native_language,
                native_model=native_model,
                variants=variants,
                model=model,
                dictionary=dictionary,
                lexicon=lexicon,
                jobs=jobs,
                progress=move,
            )
            table, errors = trials_table(report), report.failures
        else:
            counts, errors = calibration.calibrate(
                rows,
                output,
                method=method,
                dictionary=dictionary,
                lexicon=lexicon,
                jobs=jobs,
                progress=move,
            )
            table = refitted_table(counts)
    show(table)
    left_out = f"Recordings left out as unusable: {len(errors)}. " if errors else ""
    usage = f"Saved. Score with: --method {method} --calibration {output}"
    if native_model and load_calibration(output).native_model:
        usage += f" --native-model {native_model}"
    _finish(left_out + usage, errors)


def _finish(summary: str, errors: Mapping[str, str]) -> None:
    from elocute.reports.batches import failure_lines

    note(*failure_lines(errors), plain(summary))
    if errors:
        raise typer.Exit(ROWS_FAILED)
