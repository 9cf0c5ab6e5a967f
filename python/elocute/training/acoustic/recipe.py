"""Train from nothing: monophones, then triphones tied by trees, then ever larger mixtures."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from elocute.batch import Progress
from elocute.errors import ManifestError, OptionError
from elocute.files import StrPath
from elocute.models import trained
from elocute.models.dictionary import read_dictionary
from elocute.models.front_end import FrontEndSettings
from elocute.models.parameters import SILENCE, Mixtures, Parameters, Topology
from elocute.training.acoustic import estimation, labels, statistics, tying
from elocute.training.acoustic.corpus import Manifest, prepare, read_rows
from elocute.training.acoustic.records import Coverage, Report
from elocute.training.acoustic.run import Job, Log, Step, Trainer, measure_trust
from elocute.training.acoustic.transcripts import dictionary_text, speech_entries
from elocute.training.acoustic.voices import learn_voices
from elocute.training.acoustic.workers import Workers
from elocute.training.acoustic.workspace import write_dictionary

# Wide-band models share the default model's front end.
_WIDE_BAND = FrontEndSettings(
    filters=25, lowest=130, highest=6800, remove_noise=True, transform="dct", lifter=22
)
FRONT_ENDS = {
    16000: _WIDE_BAND,
    8000: replace(_WIDE_BAND, sample_rate=8000, filters=20, lowest=200, highest=3500),
}
MAX_STATES, MAX_TIED_STATES, MAX_GAUSSIANS = 8, 20_000, 128
_FIRST_PASSES, _PASSES_PER_SIZE, _LAST_PASSES = 5, 2, 2
_ALIGNING_GAUSSIANS = 4  # in the monophones that triphones are cloned from
_PAUSE_STAY = 0.9
_LONGEST_FLAT_START = 60  # seconds


def train(
    manifest: Manifest,
    dictionary: StrPath,
    output: StrPath,
    *,
    states: int = 3,
    tied_states: int | None = None,
    gaussians: int | None = None,
    sample_rate: int = 16000,
    guess: bool = True,
    overwrite: bool = False,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[Progress], object] | None = None,
    log: Log | None = None,
) -> Report:
    """Write a model to the folder `output`, or resume the run that was writing it.

    `states` is per phone and `gaussians` per state. `tied_states=0` gives monophones; None, here
    and for `gaussians`, suits the size of the corpus. `guess` fills unknown words by G2P, where
    otherwise their recordings are left out. `log` gets the corpus's `Coverage`, then each `Pass`.
    """
    _check_range("tied_states", tied_states, 0, MAX_TIED_STATES)
    _check_range("gaussians", gaussians, 1, MAX_GAUSSIANS)
    entries, phones = speech_entries(read_dictionary(dictionary))
    blank = _blank(phones, states, sample_rate)
    rows, workers = read_rows(manifest), Workers(executor, jobs, progress)
    sizes = {"states": states, "tied_states": tied_states, "gaussians": gaussians}
    return Job(
        rows,
        dictionary_text(entries),
        guess,
        {**sizes, "sample_rate": sample_rate},
        partial(learn_voices, blank, [row.audio for row in rows if not row.problem], workers),
        partial(_plan, tied_states, gaussians),
    ).run(output, overwrite, workers, log)


def check(
    manifest: Manifest,
    dictionary: StrPath,
    *,
    states: int = 3,
    sample_rate: int = 16000,
    guess: bool = True,
    jobs: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Coverage:
    """What `train` would find in the corpus, without training."""
    entries, phones = speech_entries(read_dictionary(dictionary))
    blank, rows = _blank(phones, states, sample_rate), read_rows(manifest)
    with TemporaryDirectory() as folder:
        write_dictionary(Path(folder), dictionary_text(entries))
        trained.write(Path(folder, trained.MODEL_FILE), blank, {})
        return prepare(rows, Path(folder), guess, Workers(None, jobs, progress)).coverage


def _check_range(name: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not (isinstance(value, int) and least <= value <= most):
        raise OptionError(f"{name} must be a whole number from {least} to {most}, not {value!r}")


def _blank(phones: tuple[str, ...], states: int, sample_rate: int) -> Parameters:
    """Monophones that have heard nothing."""
    _check_range("states", states or 0, 1, MAX_STATES)
    if sample_rate not in FRONT_ENDS:
        raise OptionError(f"sample_rate must be 16000, or 8000 for telephones, not {sample_rate!r}")
    settings, phones = FRONT_ENDS[sample_rate], (*phones, SILENCE)
    transitions = estimation.transitions(np.full((len(phones), states), 0.5))
    shape = len(phones) * states, 1, len(settings.layout())
    return Parameters(
        settings,
        Topology.monophones(phones, tuple(phone == SILENCE for phone in phones), transitions),
        Mixtures.continuous(np.zeros(shape), np.ones(shape), np.ones(shape[:2])),
    )


def _plan(tied_states: int | None, gaussians: int | None, coverage: Coverage) -> list[Step]:
    hours = coverage.duration / 3600
    if tied_states is None:
        tied_states = round(min(400 * hours**0.75, 600 * hours**0.5, MAX_TIED_STATES))
    if gaussians is None:
        gaussians = 8 if hours < 2 else 16 if hours < 20 else 32

    def growth(stage: str, size: int, first_passes: int) -> list[Step]:
        sizes = [s for s in estimation.doublings(size)[1:] for _ in range(_PASSES_PER_SIZE)]
        # Each pass ends by splitting to the size that the next one trains.
        following = [*[1] * (first_passes - 1), *sizes, size]
        return [Step(stage, partial(_baum_welch, next_size)) for next_size in following]

    size = min(_ALIGNING_GAUSSIANS, gaussians) if tied_states else gaussians
    steps = [Step(None, _start), *growth("monophones", size, _FIRST_PASSES)]
    if tied_states:
        steps += [Step("tying", partial(_tie, tied_states)), *growth("triphones", gaussians, 1)]
    return [*steps, *steps[-1:] * _LAST_PASSES, Step(None, measure_trust)]


def _start(trainer: Trainer, parameters: Parameters) -> Parameters:
    """Every state starts as the average of all speech, or of all pauses, unless it has labels."""
    topology = parameters.topology
    filler = np.repeat(topology.filler, topology.states)
    # The two rows after the senones take the negative keys.
    sums = np.zeros((len(filler) + 2, 1 + 2 * sum(parameters.mixtures.stream_widths)))
    for parts in trainer.workers.map(statistics.first_sums, trainer.corpus.shards):
        for keys, values in parts:
            sums[keys] += values
    coverage = trainer.corpus.coverage
    mean_length = coverage.duration / coverage.recordings
    if mean_length > _LONGEST_FLAT_START and not sums[: len(filler)].any():
        raise ManifestError(
            f"the recordings last {mean_length:.0f} s on average, and a flat start loses its way "
            f"past {_LONGEST_FLAT_START} s: cut them into sentences, or give `labels`"
        )
    overall = sums.sum(axis=0)
    pause, speech = sums[labels.PAUSE], overall - sums[labels.PAUSE]
    priors = np.where(filler[:, None], pause, speech) + overall / overall[0]
    mixtures = estimation.single_gaussians(sums[: len(filler)], priors)
    said = sum(coverage.phones.values()) * topology.states
    stay = np.where(filler, _PAUSE_STAY, 1 - said / max(speech[0], 1))
    transitions = estimation.transitions(stay.reshape(-1, topology.states))
    return replace(
        parameters, topology=replace(topology, transitions=transitions), mixtures=mixtures
    )


def _baum_welch(next_size: int, trainer: Trainer, parameters: Parameters) -> Parameters:
    topology = parameters.topology
    counts, moments, (frames, stays) = trainer.mixture_sums(plain=True)
    stay = ((stays + 1) / (frames + 2)).reshape(-1, topology.states)
    return replace(
        parameters,
        topology=replace(topology, transitions=estimation.transitions(stay)),
        mixtures=estimation.split(
            estimation.reestimate(parameters.mixtures, counts, moments), next_size
        ),
    )


def _tie(tied_states: int, trainer: Trainer, parameters: Parameters) -> Parameters:
    contexts = tying.contexts_in(trainer.corpus.transcripts, parameters.topology.phones)
    cloned = tying.clone(parameters.topology, contexts)
    published = trainer.publish(replace(parameters, topology=cloned))
    sums = np.zeros((cloned.senones.size, 1 + 2 * sum(parameters.mixtures.stream_widths)))
    for parts in trainer.gather(partial(statistics.hmm_sums, published)):
        for keys, values in parts:
            sums[keys] += values
    topology, mixtures = tying.tie(
        parameters.topology, contexts, sums.reshape(*cloned.senones.shape, -1), tied_states
    )
    return replace(parameters, topology=topology, mixtures=mixtures)
