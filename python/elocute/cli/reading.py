"""The commands that take a recording and its text: `score`, `align` and `demo`.

Each imports the decoder only when it runs, which keeps `--help` quick.
"""

from typing import TYPE_CHECKING

import elocute
from elocute.cli import options
from elocute.cli.terminal import show

if TYPE_CHECKING:
    from elocute.cli.jobs import Request, Views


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

    files = {"html": html, "textgrid": textgrid, "ctm": ctm, "csv": csv}
    inputs = dictionary, lexicon
    request = Request(
        audio, text, as_json, manifest, output, jobs, scheduler, files=files, inputs=inputs
    )
    aligner = elocute.Aligner(model=model, dictionary=dictionary, lexicon=lexicon)
    restore = elocute.Alignment.from_dict
    Job("Aligning", aligner.align, aligner.fingerprint, restore, _alignment_views).run(request)


def demo(
    as_json: options.Json = False, html: options.Html = None, method: options.Method = None
) -> None:
    """Score a built-in recording in which one word is said wrongly."""
    from elocute.cli.jobs import Request
    from elocute.demo import AUDIO, PROMPT, SAID

    scorer = elocute.Scorer(method)
    if not as_json:
        from elocute.reports.cells import plain

        show(plain(f"The text:       {PROMPT}"))
        show(plain(f"What was said:  {SAID}") + "\n")
    _score(scorer, Request(str(AUDIO), PROMPT, as_json, files={"html": html}))


def _score(scorer: "elocute.Scorer", request: "Request") -> None:
    from elocute.cli.jobs import Job

    restore = elocute.Result.from_dict
    Job("Scoring", scorer.score, scorer.fingerprint, restore, _score_views).run(request)


def _score_views() -> "Views[elocute.Result]":
    from elocute.reports import batches, recording

    return recording.score_report, batches.scores_table


def _alignment_views() -> "Views[elocute.Alignment]":
    from elocute.reports import batches, recording

    return recording.alignment_report, batches.alignments_table
