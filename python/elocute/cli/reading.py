"""The commands that take a recording and its text: `score`, `align` and `demo`.

Each imports the decoder only when it runs, which keeps `--help` quick.
"""

from typing import TYPE_CHECKING

import typer

import elocute
from elocute.cli import options
from elocute.cli.terminal import show
from elocute.reports.cells import plain
from elocute.reports.recording import alignment_report, score_report

if TYPE_CHECKING:
    from elocute.cli.jobs import Request


def register(app: typer.Typer) -> None:
    for command in demo, score, align:
        app.command()(command)


def score(
    audio: options.AudioFile = None,
    text: options.PromptText = None,
    as_json: options.Json = False,
    html: options.Html = None,
    textgrid: options.TextGrid = None,
    ctm: options.Ctm = None,
    csv: options.Csv = None,
    manifest: options.Manifest = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    method: options.Method = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
    calibration: options.Calibration = None,
    prominence: options.Prominence = None,
    native_language: options.NativeLanguage = None,
    native_model: options.NativeModel = None,
    variants: options.Variants = None,
    fusion: options.Fusion = None,
    sentence_rule: options.SentenceRule = None,
) -> None:
    """Score how well a text was read: the sentence, each word and each sound."""
    from elocute.cli.jobs import Request

    files = {"html": html, "textgrid": textgrid, "ctm": ctm, "csv": csv}
    inputs = dictionary, lexicon, calibration, prominence
    request = Request(
        audio, text, as_json, manifest, output, jobs, scheduler, files=files, inputs=inputs
    )
    scorer = elocute.Scorer(
        method,
        model=model,
        dictionary=dictionary,
        lexicon=lexicon,
        calibration=calibration,
        prominence=prominence,
        native_language=native_language,
        native_model=native_model,
        variants=variants,
        fusion=fusion,
        sentence_rule=sentence_rule,
    )
    _score(scorer, request)


def align(
    audio: options.AudioFile = None,
    text: options.PromptText = None,
    as_json: options.Json = False,
    html: options.Html = None,
    textgrid: options.TextGrid = None,
    ctm: options.Ctm = None,
    csv: options.Csv = None,
    manifest: options.Manifest = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    lexicon: options.Lexicon = None,
) -> None:
    """Find when each word and phone of a text was said."""
    from elocute.cli.jobs import Job, Request
    from elocute.reports.batches import alignments_table

    files = {"html": html, "textgrid": textgrid, "ctm": ctm, "csv": csv}
    inputs = dictionary, lexicon
    request = Request(
        audio, text, as_json, manifest, output, jobs, scheduler, files=files, inputs=inputs
    )
    aligner = elocute.Aligner(model=model, dictionary=dictionary, lexicon=lexicon)
    Job(
        "Aligning",
        aligner.align,
        aligner.fingerprint,
        elocute.Alignment.from_dict,
        alignment_report,
        alignments_table,
    ).run(request)


def demo(
    as_json: options.Json = False, html: options.Html = None, method: options.Method = None
) -> None:
    """Score a built-in recording in which one word is said wrongly."""
    from elocute.cli.jobs import Request
    from elocute.demo import AUDIO, PROMPT, SAID

    scorer = elocute.Scorer(method)
    if not as_json:
        show(plain(f"The text:       {PROMPT}"))
        show(plain(f"What was said:  {SAID}") + "\n")
    _score(scorer, Request(str(AUDIO), PROMPT, as_json, files={"html": html}))


def _score(scorer: "elocute.Scorer", request: "Request") -> None:
    from elocute.cli.jobs import Job
    from elocute.reports.batches import scores_table

    restore = elocute.Result.from_dict
    Job("Scoring", scorer.score, scorer.fingerprint, restore, score_report, scores_table).run(
        request
    )
