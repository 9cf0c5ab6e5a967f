"""The commands that train and adapt acoustic models."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from elocute.cli import ROWS_FAILED, options
from elocute.cli.terminal import note, progress_bar, show, show_json
from elocute.reports.cells import plain

if TYPE_CHECKING:
    from elocute.batch import Progress
    from elocute.training.acoustic import Coverage, Pass, Report


def _size(text: str) -> Any:
    return Option(metavar="N", help=text, rich_help_panel="Size of the model")


_Manifest = Annotated[
    Path, Option(metavar="PATH", readable=False, help="The recordings, and what is said in each.")
]
_OUTPUT = Option(metavar="FOLDER", readable=False, help="The model. Run again to resume.")
_Guess = Annotated[
    bool, Option(help="Guess unknown words' phones, or else leave out their recordings.")
]
_Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace another model, or another run, in the folder.")
]


def train(
    manifest: _Manifest,
    dictionary: Annotated[
        Path, Option(metavar="FILE", readable=False, help="A word and its phones on each line.")
    ],
    output: Annotated[Path | None, _OUTPUT] = None,
    check: Annotated[bool, Option("--check", help="Only check the corpus.")] = False,
    guess: _Guess = True,
    sample_rate: Annotated[int, Option(metavar="HZ", help="8000 for telephone speech.")] = 16000,
    overwrite: _Overwrite = False,
    as_json: options.Json = False,
    states: Annotated[int, _size("States per phone.")] = 3,
    tied_states: Annotated[
        int | None, _size("Triphone states, or 0 for monophones. By default, to suit the corpus.")
    ] = None,
    gaussians: Annotated[
        int | None, _size("Gaussians per state. By default, to suit the corpus.")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Train an acoustic model from recordings and a dictionary."""
    from elocute.training import acoustic

    corpus: dict[str, Any] = {"states": states, "sample_rate": sample_rate, "guess": guess}
    if check:
        with progress_bar("Checking") as move:
            coverage = acoustic.check(manifest, dictionary, **corpus, jobs=jobs, progress=move)
        _show_check(coverage, as_json)
        return
    if output is None:
        raise typer.BadParameter("give --output, or --check")
    sizes: dict[str, Any] = {"tied_states": tied_states, "gaussians": gaussians}
    with _watched(jobs, scheduler) as running:
        report = acoustic.train(
            manifest, dictionary, output, overwrite=overwrite, **corpus, **sizes, **running
        )
    _finish(report, output, as_json)


def adapt(
    manifest: _Manifest,
    output: Annotated[Path, _OUTPUT],
    method: Annotated[
        Literal["both", "mllr", "map"],
        Option(metavar="NAME", help="mllr, map, or both: MLLR and then MAP."),
    ] = "both",
    guess: _Guess = True,
    overwrite: _Overwrite = False,
    as_json: options.Json = False,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Adapt an acoustic model to a speaker or a group."""
    from elocute.training import acoustic

    with _watched(jobs, scheduler) as running:
        report = acoustic.adapt(
            manifest,
            output,
            model=model,
            dictionary=dictionary,
            method=method,
            guess=guess,
            overwrite=overwrite,
            **running,
        )
    _finish(report, output, as_json)


@contextmanager
def _watched(jobs: int | None, scheduler: str | None) -> Iterator[dict[str, Any]]:
    """The options that say where to run, with a bar for each step and a line after it."""
    from elocute.batch import dask_executor
    from elocute.reports.acoustic import coverage_lines, pass_line
    from elocute.training.acoustic import Pass

    bar = ExitStack()
    move: Callable[[Progress], None] | None = None

    def progress(now: "Progress") -> None:
        nonlocal move
        move = move or bar.enter_context(progress_bar("Working"))
        move(now)

    def log(event: "Coverage | Pass") -> None:
        nonlocal move
        move = None
        bar.close()
        note(*([pass_line(event)] if isinstance(event, Pass) else coverage_lines(event)))

    with bar, nullcontext() if scheduler is None else dask_executor(scheduler) as executor:
        yield {"executor": executor, "jobs": jobs, "progress": progress, "log": log}


def _show_check(coverage: "Coverage", as_json: bool) -> None:
    from elocute.reports.acoustic import coverage_lines, phones_line

    if as_json:
        show_json(coverage.to_dict())
    else:
        for line in *coverage_lines(coverage), phones_line(coverage):
            show(line)
    if coverage.unusable:
        raise typer.Exit(ROWS_FAILED)


def _finish(report: "Report", output: Path, as_json: bool) -> None:
    from elocute.reports.acoustic import unaligned_lines

    if as_json:
        show_json(report.to_dict())
    state = "Saved" if report.passes else "Already trained:"
    note(*unaligned_lines(report), plain(f"{state} {report.model}. Use it with: --model {output}"))
