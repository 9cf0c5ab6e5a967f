"""Run a command's work on one recording, or on every row of a manifest."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeAlias

import typer

from elocute import batch
from elocute.audio import Audio
from elocute.batch.records import ResultT
from elocute.cli import ROWS_FAILED
from elocute.cli.outputs import Files, Saver, saving
from elocute.cli.terminal import has_ipa, note, progress_bar, show, show_json
from elocute.errors import AudioError

if TYPE_CHECKING:
    from rich.console import RenderableType

Outcomes: TypeAlias = Iterable[tuple[str, ResultT | batch.Failure]]
# How to show one result, with IPA or without, and how to show many.
Views: TypeAlias = tuple[
    Callable[[ResultT, bool], "RenderableType"], Callable[[Outcomes[ResultT]], "RenderableType"]
]


@dataclass(frozen=True, slots=True)
class Request:
    """What the command line asks for: `audio` and `text`, or else a `manifest`."""

    audio: str | None
    text: str | None
    as_json: bool
    manifest: Path | None = None
    output: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None
    files: Files = field(default_factory=dict, kw_only=True)
    inputs: Sequence[Path | None] = field(default=(), kw_only=True)  # never to be written over
    need_text: bool = field(default=True, kw_only=True)

    def __post_init__(self) -> None:
        usage = (
            "give AUDIO and TEXT, or --manifest" if self.need_text else "give AUDIO or --manifest"
        )
        if self.manifest is not None:
            if self.audio is not None:
                raise typer.BadParameter(f"{usage}, but not both")
            return
        if (self.text if self.need_text else self.audio) is None:
            raise typer.BadParameter(usage)
        for name in "output", "jobs", "scheduler":
            if getattr(self, name) is not None:
                raise typer.BadParameter(f"--{name} needs --manifest")


@dataclass(frozen=True, slots=True)
class Job(Generic[ResultT]):
    """A command's work, and how its results are read back and shown."""

    action: str
    work: Callable[..., ResultT]
    fingerprint: Callable[[], str]
    restore: Callable[[Mapping[str, Any]], ResultT]
    views: Callable[[], Views[ResultT]]  # which load Rich

    def run(self, request: Request) -> None:
        """Do the work and print what it gives."""
        if request.manifest is not None:
            rows = batch.read_manifest(request.manifest, need_text=request.need_text)
            self._run_many(rows, request)
            return
        with saving(request.files, [request.audio, *request.inputs], many=False) as save:
            row = _only_row(request)
            result = self.work(row.audio, request.text)
            save(row, result)
        if request.as_json:
            show_json(result.to_dict())
        else:
            report, _ = self.views()
            show(report(result, has_ipa()))

    def _run_many(self, rows: list[batch.Row], request: Request) -> None:
        from elocute.reports.batches import failure_lines, summary
        from elocute.reports.cells import plain

        errors: dict[str, str] = {}
        tally = batch.Progress(0, 0, 0, len(rows))
        table = None
        in_use = request.manifest, request.output, *request.inputs, *(row.audio for row in rows)
        # Lines that stream to the terminal would tear the bar, and show progress themselves.
        with progress_bar(self.action, not (request.as_json and sys.stdout.isatty())) as move:

            def advance(progress: batch.Progress) -> None:
                nonlocal tally
                move(tally := progress)

            with (
                saving(request.files, in_use, many=True) as save,
                self._started(rows, request, advance) as stream,
            ):
                outcomes = _recorded(rows, stream, errors, save)
                if request.as_json or request.output:
                    for row_id, outcome in outcomes:
                        if request.as_json:
                            show_json({"id": row_id, **outcome.to_dict()})
                else:
                    _, tabulate = self.views()
                    table = tabulate(outcomes)
        if table is not None:
            show(table)
        saved = f"; saved in {request.output}" if request.output else ""
        note(*failure_lines(errors), plain(summary(tally) + saved))
        if errors:
            raise typer.Exit(ROWS_FAILED)

    @contextmanager
    def _started(
        self, rows: list[batch.Row], request: Request, progress: Callable[[batch.Progress], None]
    ) -> Iterator[Iterator[ResultT | batch.Failure]]:
        address, path = request.scheduler, request.output
        output = None if path is None else batch.Output(path, self.restore, self.fingerprint())
        with nullcontext() if address is None else batch.dask_executor(address) as pool:
            outcomes = batch.run(
                self.work, rows, executor=pool, jobs=request.jobs, output=output, progress=progress
            )
            with closing(outcomes):
                yield outcomes


def _recorded(
    rows: list[batch.Row],
    outcomes: Iterable[ResultT | batch.Failure],
    errors: dict[str, str],
    save: Saver,
) -> Outcomes[ResultT]:
    for row, outcome in zip(rows, outcomes, strict=True):
        if isinstance(outcome, batch.Failure):
            errors[row.id] = outcome.error
        save(row, outcome)
        yield row.id, outcome


def _only_row(request: Request) -> batch.Row:
    name, text = request.audio or "", request.text or ""
    audio = audio_source(name, twice=request.files.get("html") is not None)
    return batch.Row("take" if name == "-" else Path(name).stem, audio, text)


def audio_source(audio: str, twice: bool = False) -> Audio:
    """A file's name, or standard input for "-". A pipe that is needed `twice` is read at once."""
    if audio != "-":
        return Path(audio).read_bytes() if twice and Path(audio).is_fifo() else audio
    if sys.stdin is None or sys.stdin.isatty():
        raise AudioError("AUDIO is -, but nothing is piped to standard input")
    return sys.stdin.buffer.read() if twice else sys.stdin.buffer
