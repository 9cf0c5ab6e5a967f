"""Label the frames of the training clips, and of degraded copies of them, for the frame network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.models.acoustic import AcousticModel
from elocute.scoring.learned.ear import PRIOR_FRAMES
from elocute.training.scoring import degrade
from elocute.training.scoring.clips import Clip

UNKNOWN, RIGHT, WRONG = 0, 1, 2
_KEPT_SILENCE = 20  # frames before and after the speech


class LabelledFrames(NamedTuple):
    """Clips end to end. `verdicts` says whether a frame's state is the one that was said."""

    energies: NDArray[np.float16]  # [frames, filters]
    states: NDArray[np.uint8]
    verdicts: NDArray[np.uint8]
    folds: NDArray[np.uint8]


def concatenate(parts: Sequence[LabelledFrames]) -> LabelledFrames:
    return LabelledFrames(*map(np.concatenate, zip(*parts, strict=True)))


def prior_mean(model: AcousticModel, clips: Sequence[Clip]) -> list[float]:
    """The average recording's mean log energies."""
    options = _engine.ObserveOptions(model.typical_speech)
    means = [model.front_end.observe(clip.samples / 32768, options).mean for clip in clips]
    return list(map(float, np.mean(means, axis=0)))


def label_clip(
    model: AcousticModel, prior: list[float], clip: Clip, copies: int, random: np.random.Generator
) -> LabelledFrames:
    """The clip itself, and `copies` degraded copies in which some are cut to a word or two."""
    parts = []
    for copy in range(1 + copies):
        piece, speed, jitter = clip, 1.0, 1.0
        if copy and random.random() < 0.12:
            first = int(random.integers(len(clip.words)))
            piece = clip.excerpt(first, min(len(clip.words), first + int(random.integers(1, 4))))
        audio: degrade.Samples = piece.samples.astype(np.float32) / 32768
        if copy:
            # Adults are made to sound like children more often than the other way round.
            speed = random.choice([0.88, 0.94, 1, 1.06, 1.12, *([] if clip.age else [1.2, 1.3])])
            audio = degrade.resample(degrade.degrade(piece.samples, random), speed)
            jitter = random.lognormal(0, 0.035)
        warp = model.front_end.observe(audio, _engine.ObserveOptions(model.typical_speech)).warp
        options = _engine.ObserveOptions(None, warp * jitter, prior, PRIOR_FRAMES)
        seen = model.front_end.observe(audio, options)
        states, verdicts = _labels(model, piece, speed, seen)

        # A degraded copy also changes tempo by itself, since learners are slower than natives.
        step = (
            speed**-1 * random.uniform(*((0.85, 1.25) if clip.age else (0.6, 1.1))) if copy else 1
        )
        margin = _KEPT_SILENCE if random.random() < 0.85 else len(states)
        start = max(0, piece.words[0].spans[0, 0] / speed - margin)
        end = min(len(states) - 1, piece.words[-1].spans[-1, 1] / speed + margin)
        times = np.arange(start, end, step)
        whole, share = times.astype(int), (times % 1)[:, None]
        energies = seen.log_energies.array.T
        stretched = energies[whole] * (1 - share) + energies[whole + 1] * share
        nearest = np.rint(times).astype(int)
        folds = np.full(len(times), clip.fold, np.uint8)
        parts.append(
            LabelledFrames(stretched.astype(np.float16), states[nearest], verdicts[nearest], folds)
        )
    return concatenate(parts)


def label_non_speech(
    model: AcousticModel, prior: list[float], random: np.random.Generator
) -> LabelledFrames:
    """Noises with no speech, which all folds may learn from."""
    options = _engine.ObserveOptions(model.typical_speech, 1, prior, PRIOR_FRAMES)
    energies = model.front_end.observe(degrade.non_speech(random), options).log_energies.array.T
    states = model.silence * model.states + np.arange(len(energies)) % model.states
    constant = (np.full(len(energies), value, np.uint8) for value in (RIGHT, 255))
    return LabelledFrames(energies.astype(np.float16), states.astype(np.uint8), *constant)


def _labels(
    model: AcousticModel, clip: Clip, speed: float, seen: _engine.Observation
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """A phone's states take equal parts of it; those of silence take turns."""
    frames = len(seen.speech)
    states = (model.silence * model.states + np.arange(frames) % model.states).astype(np.uint8)
    # A loud stretch between words is speech that the transcript lacks.
    verdicts = np.where((seen.loudness > -12) & (seen.speech > 0.9), UNKNOWN, RIGHT).astype(
        np.uint8
    )
    for word in clip.words:
        spans = np.minimum(np.rint(word.spans / speed).astype(int), frames)
        for phone, (start, end), rating in zip(word.phones, spans, word.phone_ratings, strict=True):
            parts = (np.arange(end - start) + 0.5) * model.states // max(end - start, 1)
            states[start:end] = model.phone_index[phone] * model.states + parts
            verdicts[start:end] = RIGHT if rating >= 1.6 else WRONG if rating <= 0.8 else UNKNOWN
    return states, verdicts
