"""Take a model through a list of steps over a corpus, with a checkpoint after each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

from elocute import _engine
from elocute.batch import Row
from elocute.batch.fingerprints import row_fingerprint, settings_fingerprint
from elocute.errors import ManifestError
from elocute.files import StrPath
from elocute.models import trained
from elocute.models.parameters import Parameters
from elocute.training.acoustic import shards, statistics, workspace
from elocute.training.acoustic.corpus import Corpus, prepare
from elocute.training.acoustic.records import Coverage, Pass, Report
from elocute.training.acoustic.statistics import Fit, MixtureSums, Published
from elocute.training.acoustic.transcripts import dictionary_text, usual_phones
from elocute.training.acoustic.workers import Workers
from elocute.training.failures import first_failure
from elocute.training.trust import measure_phones

Log: TypeAlias = Callable[[Coverage | Pass], object]
Sums = TypeVar("Sums")

_TRUST_FRAMES = 100_000


class Step(NamedTuple):
    """`work` gives the next model. One that has a `stage` makes exactly one pass to report."""

    stage: str | None
    work: Callable[["Trainer", Parameters], Parameters]


@dataclass
class Trainer:
    """What the steps work with. `fit` is that of the latest pass."""

    corpus: Corpus
    workers: Workers
    folder: Path
    checkpoint: Published
    fit: Fit

    def publish(self, parameters: Parameters) -> Published:
        """Let the workers load a model other than the checkpoint."""
        path = self.folder / "passing.bin"
        return Published(path, trained.write(path, parameters, {}))

    def gather(self, work: Callable[[Path], tuple[Fit, Sums]]) -> Iterator[Sums]:
        """Make a pass, and yield each shard's sums."""
        self.fit = Fit()
        for fit, sums in self.workers.map(work, self.corpus.shards):
            self.fit.add(fit)
            yield sums
        if not self.fit.frames:
            raise ManifestError(
                "no recording could be aligned: check that the texts are what is said, "
                "and cut long recordings into sentences"
            )

    def mixture_sums(self, plain: bool) -> MixtureSums:
        """Baum-Welch's statistics of the whole corpus, under the checkpoint."""
        parts = self.gather(partial(statistics.mixture_sums, self.checkpoint, plain))
        total = MixtureSums(*(array.copy() for array in next(parts)))
        for part in parts:
            for ours, theirs in zip(total, part, strict=True):
                ours += theirs
        return total


def measure_trust(trainer: Trainer, parameters: Parameters) -> Parameters:
    """The step that stores how each phone usually scores, on a sample of the corpus."""

    def sample() -> Iterator[tuple[_engine.Frames, list[str]]]:
        frames = 0
        for utterance in chain.from_iterable(map(shards.read, trainer.corpus.shards)):
            yield utterance.features, usual_phones(utterance.transcript)
            if (frames := frames + utterance.features.frames) >= _TRUST_FRAMES:
                return

    likelihoods, reliabilities = measure_phones(statistics.load(trainer.checkpoint), sample())
    return replace(parameters, phone_likelihoods=likelihoods, phone_reliabilities=reliabilities)


@dataclass(frozen=True)
class Job:
    """What training and adaptation have in common. `settings` is all else that shapes the model."""

    rows: Sequence[Row]
    dictionary: str  # the file's text
    guess: bool
    settings: dict[str, object]
    start: Callable[[], Parameters]
    plan: Callable[[Coverage], list[Step]]

    def run(self, output: StrPath, overwrite: bool, workers: Workers, log: Log | None) -> Report:
        with workspace.opened(output, self._fingerprint(), overwrite) as space:
            if not space.ours(space.work):
                finished = None if overwrite else space.ours(space.folder)
                if finished and (space.folder / trained.DICTIONARY_FILE).exists():
                    return Report(finished.name, None, ())
                space.clear()
                workspace.write_dictionary(space.work, self.dictionary)
                space.save(space.work, self.start(), {"steps": 0, "passes": []})
            try:
                return self._resume(space, workers, log or (lambda _: None))
            except ManifestError:  # the corpus is at fault, so there is nothing to resume
                space.clear()
                raise
            finally:
                statistics.load.cache_clear()

    def _resume(self, space: workspace.Workspace, workers: Workers, log: Log) -> Report:
        space.shard(0).parent.mkdir(exist_ok=True)
        corpus = prepare(self.rows, space.work, self.guess, workers, space.shard)
        log(corpus.coverage)
        if not corpus.coverage.recordings:
            example = first_failure(corpus.coverage.unusable)
            raise ManifestError(f"no recording can be used{example}")

        path = space.work / trained.MODEL_FILE
        name, parameters, notes = trained.read(path)
        passes = [Pass(**{**p, "unaligned": tuple(p["unaligned"])}) for p in notes["passes"]]
        trainer = Trainer(corpus, workers, space.work, Published(path, name), Fit())
        steps = self.plan(corpus.coverage)
        total = sum(step.stage is not None for step in steps)
        for done, (stage, work) in list(enumerate(steps, 1))[notes["steps"] :]:
            senones, _, gaussians = parameters.mixtures.weights.shape
            parameters = work(trainer, parameters)
            if stage:
                fit = trainer.fit
                found = fit.log_likelihood / fit.frames, tuple(sorted(fit.unaligned))
                passes.append(Pass(len(passes) + 1, total, stage, senones, gaussians, *found))
            notes = {"steps": done, "passes": list(map(asdict, passes))}
            trainer.checkpoint = Published(path, space.save(space.work, parameters, notes))
            if stage:
                log(passes[-1])

        workspace.write_dictionary(space.folder, self.dictionary + dictionary_text(corpus.guessed))
        summary = {"settings": self.settings, "duration": corpus.coverage.duration}
        name = space.save(space.folder, parameters, summary)
        space.remove()
        return Report(name, corpus.coverage, tuple(passes))

    def _fingerprint(self) -> str:
        rows = [(row.id, row_fingerprint(row), row.fields, row.problem) for row in self.rows]
        return settings_fingerprint(
            repr((rows, self.dictionary, self.guess, self.settings, version("elocute")))
        )
