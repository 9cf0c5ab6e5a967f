"""The stages that lead from rated recordings to the shipped weights, in order."""

import multiprocessing
import pickle
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.random import default_rng
from numpy.typing import NDArray

from elocute import _engine
from elocute.batch.runner import usable_cores
from elocute.files import replacing
from elocute.models import network, store
from elocute.recognition.graphs import Take, sentence_graph
from elocute.recognition.listener import Listener
from elocute.recognition.prompt import Prompt
from elocute.scoring.learned import ear, weights
from elocute.scoring.learned.fusion import Fusion
from elocute.training.scoring import clips, frame_network, frames, fusion_network, histogram_network
from elocute.training.scoring.clips import FOLDS, RATE, Clip
from elocute.training.scoring.examples import Example, run_trial
from elocute.training.scoring.trials import trials
from elocute.training.scoring.validation import Predicted, agreement

T = TypeVar("T")

_COPIES = {"learners": 7, "native": 4, "an4": 2}
_AGE_GROUPS = {"all": range(150), "up to 15": range(16), "over 15": range(16, 150)}
_WIDE_SEARCH = _engine.SearchOptions(beam=800, max_active=2000)


@dataclass
class Recipe:
    """Each stage's result is kept in `cache`, so a run that was stopped goes on from there."""

    data: Path
    cache: Path
    report: Callable[[str], object]
    first_steps: int = 2000
    fold_steps: int = 5500
    final_steps: int = 11000
    fusion_steps: int = 4000
    members: int = 8
    non_speech_clips: int = 1000

    def __post_init__(self) -> None:
        self._listener = Listener()
        self._model = self._listener.model

    def run(self, output: Path) -> None:
        """The mixtures align; a first network aligns better; the real ones learn from that.

        The fusion must see the frame network as it behaves on strangers. So one frame network is
        trained without each fold of speakers, and gives that fold's evidence.
        """
        rough = self._stage("rough clips", lambda: self._clips(None))
        prior = frames.prior_mean(self._model, rough[::5])
        first = self._stage(
            "first network", lambda: self._network(self._frames(rough, prior), 0, self.first_steps)
        )
        aligned = self._stage("clips", lambda: self._clips(self._ear(first, prior)))
        labelled = self._stage("frames", lambda: self._frames(aligned, prior))
        by_fold = self._stage(
            "fold networks",
            lambda: parallel(lambda fold: self._network(labelled, fold, self.fold_steps), FOLDS),
        )
        final = self._stage(
            "final network", lambda: self._network(labelled, None, self.final_steps)
        )
        examples = self._stage(
            "examples", lambda: self._examples(aligned, [self._ear(n, prior) for n in by_fold])
        )
        members = self._stage(
            "fusion",
            lambda: parallel(
                lambda seed: fusion_network.train_member(examples, self.fusion_steps, seed),
                self.members,
            ),
        )

        output.mkdir(parents=True, exist_ok=True)
        settings, arrays = network.pack({"frames": final}, np.float16)
        store.save(output / ear.FILE, ear.KIND, {**settings, "prior_mean": prior}, arrays)
        weights.save(
            output / weights.shipped("learned").name, "learned", fusion_network.export(members)
        )
        weights.save(
            output / weights.shipped("posterior").name,
            "posterior",
            histogram_network.train(examples),
        )

        predicted = self._stage("cross-validation", lambda: self._cross_validate(examples))
        for group, ages in _AGE_GROUPS.items():
            found = agreement([pair for pair in predicted if pair[0].age in ages])
            self.report(
                f"cross-validated r, {group}: "
                + ", ".join(f"{name} {r:.3f}" for name, r in found.items())
            )

    def _stage(self, name: str, compute: Callable[[], T]) -> T:
        self.report(f"stage: {name}")
        path = self.cache / f"{name.replace(' ', '-')}.pickle"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            result = compute()
            with replacing(path) as file:
                pickle.dump(result, file)
            return result
        with path.open("rb") as file:
            kept: T = pickle.load(file)
        return kept

    def _ear(self, layers: list[network.Layer], prior: list[float]) -> ear.Ear:
        return ear.Ear(self._listener, ear.FrameModel(network.build(layers), prior))

    def _clips(self, helper: ear.Ear | None) -> list[Clip]:
        def align(samples: NDArray[np.int16], prompt: Prompt) -> list[Take]:
            graph = sentence_graph(self._model, prompt.readings(self._listener.lexicon))
            heard = self._listener.hear(samples, RATE, helper.normalisation if helper else None)
            if helper is None:
                return self._listener.force(graph, heard, _WIDE_SEARCH)
            return graph.takes(graph.best_path(helper.scorers(heard.observation)[0], _WIDE_SEARCH))

        rows = clips.read_rows(self.data)
        pieces = parallel(
            lambda i: list(clips.sentence_sized(clips.read_clip(*rows[i], align), default_rng(i))),
            len(rows),
        )
        return list(chain(*pieces))

    def _frames(self, aligned: list[Clip], prior: list[float]) -> frames.LabelledFrames:
        model, random = self._model, default_rng(0)
        parts = parallel(
            lambda i: frames.label_clip(
                model, prior, aligned[i], _COPIES[aligned[i].kind], default_rng(i)
            ),
            len(aligned),
        )
        parts += [
            frames.label_non_speech(model, prior, random) for _ in range(self.non_speech_clips)
        ]
        return frames.concatenate([parts[i] for i in random.permutation(len(parts))])

    def _network(
        self, labelled: frames.LabelledFrames, held_out: int | None, steps: int
    ) -> list[network.Layer]:
        return frame_network.train(
            labelled, len(self._model.phones), self._model.states, held_out, steps
        )

    def _examples(self, aligned: list[Clip], ears: list[ear.Ear]) -> list[Example]:
        alike = {kind: [clip for clip in aligned if clip.kind == kind] for kind in clips.KINDS}

        def of_clip(i: int) -> list[Example]:
            clip, random = aligned[i], default_rng([1, i])
            return [
                run_trial(ears[clip.fold], trial, random)
                for trial in trials(clip, alike[clip.kind], random)
            ]

        return list(chain(*parallel(of_clip, len(aligned))))

    def _cross_validate(self, examples: list[Example]) -> list[Predicted]:
        """With one member per fold, where the shipped fusion has several."""

        def of_fold(fold: int) -> list[Predicted]:
            rest = [example for example in examples if example.fold != fold]
            member = fusion_network.train_member(rest, self.fusion_steps, 0)
            fusion = Fusion(fusion_network.export([member]))
            return [(e, e.evidence and fusion.rate(e.evidence)) for e in examples if e.fold == fold]

        return list(chain(*parallel(of_fold, FOLDS)))


_job: Callable[[int], Any]


def parallel(job: Callable[[int], T], count: int) -> list[T]:
    """`job(i)` for each i, in forked processes, which inherit its data instead of copying it."""
    global _job
    _job = job
    with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("fork")) as pool:
        return list(pool.map(_call_job, range(count), chunksize=1 + count // 200))


def _call_job(i: int) -> Any:
    return _job(i)
