"""The commands that take recordings with raters' marks: `evaluate` and `calibrate`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import elocute
from elocute.cli import ROWS_FAILED, options, recognition
from elocute.cli.options import given
from elocute.cli.terminal import note, progress_bar, show, show_json
from elocute.reports.cells import plain
from elocute.reports.training import agreement_table, refitted_table, rules_table, trials_table

if TYPE_CHECKING:
    from elocute.batch import Row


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
    wer: Annotated[
        bool, typer.Option("--wer", help="Count word errors, even if the rows have marks.")
    ] = False,
    words: recognition.Words = None,
    grammar: recognition.Grammar = None,
    rule: recognition.Rule = None,
    lm: recognition.LanguageModel = None,
    loop: recognition.Loop = None,
    search: recognition.Search = None,
    selection: recognition.Selection = None,
    units: recognition.Units = None,
    language_weight: recognition.Weight = None,
    insertion_penalty: recognition.Penalty = None,
    beam: recognition.Beam = None,
    max_active: recognition.MaxActive = None,
) -> None:
    """Measure the scores against raters' marks or, without marks, recognition against the texts."""
    from elocute.batch import read_manifest
    from elocute.files import check_output
    from elocute.training import agreement, rules
    from elocute.training.ratings import has_marks

    if plot:
        from elocute.reports.plot import plot_format, save_plot

        if all_rules:
            raise typer.BadParameter("--plot shows one rule, so it cannot go with --all-rules")
        plot_format(plot)
        check_output(plot, manifest)
    rows = read_manifest(manifest)
    models = given(model=model, dictionary=dictionary, lexicon=lexicon)
    scoring = given(
        method=method,
        calibration=calibration,
        native_language=native_language,
        native_model=native_model,
        variants=variants,
        fusion=fusion,
        sentence_rule=sentence_rule,
    )
    recognising = given(words=words, grammar=grammar, rule=rule, lm=lm, loop=loop)
    recognising |= given(search=search, selection=selection, units=units, beam=beam)
    recognising |= given(
        language_weight=language_weight, insertion_penalty=insertion_penalty, max_active=max_active
    )
    about_scores = scoring or plot or all_rules
    if wer or recognising or not (about_scores or has_marks(rows)):
        if about_scores:
            raise typer.BadParameter("options for scoring and for recognition cannot go together")
        return _count_errors(elocute.Recognizer(**recognising, **models), rows, jobs, as_json)
    scorer = elocute.Scorer(**scoring, **models)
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
    from elocute.files import check_output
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
    if method != "nbest" and (used := [name for name, value in for_nbest.items() if value]):
        raise typer.BadParameter(f"{used[0]} needs --method nbest")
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


def _count_errors(
    recognizer: "elocute.Recognizer", rows: "list[Row]", jobs: int | None, as_json: bool
) -> None:
    from elocute.reports.recognition import errors_table
    from elocute.training import transcription

    with progress_bar("Recognising") as move:
        found = transcription.evaluate(recognizer, rows, jobs=jobs, progress=move)
    if as_json:
        show_json(found.to_dict())
    else:
        show(errors_table(found))
    counts = f"{found.wrong_recordings} had errors and {len(found.failures)} failed"
    _finish(f"Recordings: {found.recordings}, of which {counts}", found.failures)


def _finish(summary: str, errors: Mapping[str, str]) -> None:
    from elocute.reports.batches import failure_lines

    note(*failure_lines(errors), plain(summary))
    if errors:
        raise typer.Exit(ROWS_FAILED)
