"""The command that races the decoder against its peers."""

import json
from collections.abc import Callable
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from elocute.cli import ROWS_FAILED, options
from elocute.cli.terminal import note, progress_bar, show, show_json
from elocute.errors import ManifestError, OptionError
from elocute.files import check_output, write_text
from elocute.reports.cells import plain

if TYPE_CHECKING:
    from elocute.bench.contests import Contest
    from elocute.bench.race import Clip

_SAMPLE_ROUNDS = 3  # the shipped samples are too few for one round to be steady


class Task(StrEnum):
    SCORE = "score"
    WORDS = "words"
    TRANSCRIBE = "transcribe"
    MFCC = "mfcc"
    MIXTURES = "mixtures"


def bench(
    tasks: Annotated[
        list[Task] | None,
        typer.Argument(
            metavar="TASK",
            help="score, words, transcribe, mfcc or mixtures. By default, all that apply.",
        ),
    ] = None,
    manifest: options.Manifest = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="Take this many recordings, evenly spaced.")
    ] = 50,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The list, in place of 10,000 common words.")
    ] = None,
    lm: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The language model, in place of English.")
    ] = None,
    as_json: options.Json = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the figures here as JSON.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Plot errors against time as the beam varies."),
    ] = None,
) -> None:
    """Measure speed, memory and accuracy on one core, beside the peers that are installed."""
    from elocute.bench.machine import machine
    from elocute.bench.report import report
    from elocute.bench.run import measure

    if output:
        check_output(output, manifest, words, lm)
    if plot:
        from elocute.bench.plot import save_plot
        from elocute.reports.plot import plot_format

        plot_format(plot)
        check_output(plot, manifest, words, lm, output)
    clips, failures = _clips(manifest, limit)
    hardware, jobs = machine(), {}
    with TemporaryDirectory() as folder:
        contests = _contests(tasks, clips, words, lm, Path(folder))
        if plot and not any(contest.has_beam for contest in contests.values()):
            raise OptionError("--plot needs a task with a beam to vary: words or transcribe")
        if not as_json:
            show(plain(hardware))
        for task, contest in contests.items():
            with progress_bar(contest.title) as progress:
                jobs[task] = measure(contest, swept=plot is not None, progress=progress)
            if not as_json:
                show(report(jobs[task]))
    tables = {task.value: asdict(job) for task, job in jobs.items()}
    figures = {"schema": 1, "machine": hardware, "tasks": tables, "failures": failures}
    if output:
        write_text(output, f"{json.dumps(figures, indent=1)}\n")
    if plot:
        save_plot(list(jobs.values()), plot)
    if as_json:
        show_json(figures)
    if failures:
        raise typer.Exit(ROWS_FAILED)


def _clips(manifest: Path | None, limit: int) -> tuple[list["Clip"], dict[str, str]]:
    from elocute.batch import read_manifest
    from elocute.bench.clips import SAMPLES, evenly, read_clips
    from elocute.reports.batches import failure_lines

    rows = evenly(read_manifest(manifest or SAMPLES), limit)
    clips, failures = read_clips(rows)
    note(*failure_lines(failures))
    if not clips:
        raise ManifestError(f"none of the {len(rows)} recordings taken from {manifest} can be used")
    return clips if manifest else (clips * _SAMPLE_ROUNDS)[:limit], failures


def _contests(
    tasks: list[Task] | None, clips: list["Clip"], words: Path | None, lm: Path | None, folder: Path
) -> dict[Task, "Contest"]:
    """All are set up before any runs, so that a bad file is refused at once."""
    from elocute.bench import contests

    longer = [clip for clip in clips if len(clip.words) > 1] or clips
    set_up: dict[Task, Callable[[], Contest]] = {
        Task.SCORE: lambda: contests.reading(longer),
        Task.WORDS: lambda: contests.isolated_words(clips, words, folder),
        Task.TRANSCRIBE: lambda: contests.transcription(longer, lm, folder),
        Task.MFCC: lambda: contests.mfcc(longer),
        Task.MIXTURES: lambda: contests.all_states(longer, folder),
    }
    if not (tasks or words or any(len(clip.words) == 1 for clip in clips)):
        del set_up[Task.WORDS]
    chosen = tasks or list(set_up)
    for option, value, task in ("--words", words, Task.WORDS), ("--lm", lm, Task.TRANSCRIBE):
        if value and task not in chosen:
            raise OptionError(f"{option} applies only to the task '{task}'")
    return {task: set_up[task]() for task in dict.fromkeys(chosen)}
