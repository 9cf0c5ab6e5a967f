"""Adapt an existing model to a speaker or a group."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from elocute.batch import Progress
from elocute.errors import OptionError
from elocute.files import StrPath
from elocute.models.loading import load_dictionary, load_model, load_parameters
from elocute.models.parameters import Parameters
from elocute.training.acoustic import transforms
from elocute.training.acoustic.corpus import Manifest, read_rows
from elocute.training.acoustic.records import Coverage, Report
from elocute.training.acoustic.run import Job, Log, Step, Trainer, measure_trust
from elocute.training.acoustic.transcripts import dictionary_text
from elocute.training.acoustic.workers import Workers

_PASSES = 3
_ENOUGH_TO_MEASURE = 120  # seconds; with less, the original's means per phone are better


def adapt(
    manifest: Manifest,
    output: StrPath,
    *,
    model: StrPath | None = None,
    dictionary: StrPath | None = None,
    method: Literal["both", "mllr", "map"] = "both",
    guess: bool = True,
    overwrite: bool = False,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[Progress], object] | None = None,
    log: Log | None = None,
) -> Report:
    """Write a copy of `model`, by default the English one, that suits these recordings better.

    "both" is MLLR and then MAP. The other options are as for `train`.
    """
    if method not in ("both", "mllr", "map"):
        raise OptionError(f"method must be 'both', 'mllr' or 'map', not {method!r}")
    if model is not None and Path(model).resolve() == Path(output).resolve():
        raise OptionError(f"{output} is the model to adapt: choose another output folder")
    original = load_parameters(model)
    return Job(
        read_rows(manifest),
        dictionary_text(load_dictionary(dictionary, model)),
        guess,
        {"adapted_from": load_model(model).name, "method": method},
        lambda: original,
        partial(_plan, original, method),
    ).run(output, overwrite, Workers(executor, jobs, progress), log)


def _plan(original: Parameters, method: str, coverage: Coverage) -> list[Step]:
    steps = [Step("adaptation", partial(_adapt, original, method))] * _PASSES
    if original.phone_likelihoods and coverage.duration < _ENOUGH_TO_MEASURE:
        return steps
    return [*steps, Step(None, measure_trust)]


def _adapt(original: Parameters, method: str, trainer: Trainer, _latest: Parameters) -> Parameters:
    """The latest model only aligns. The original stays the prior, so no frame counts twice."""
    sums = trainer.mixture_sums(plain=False)
    mixtures = original.mixtures if method == "map" else transforms.mllr(original, sums)
    if method != "mllr":
        mixtures = transforms.maximum_a_posteriori(mixtures, sums)
    return replace(original, mixtures=mixtures)
