"""Measure each phone, word and sentence of a reading, for the fusion to weigh.

Nothing here depends on the recording's level, its leading silence, or the size of the speaker.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.models.acoustic import AcousticModel
from elocute.scoring.learned.ear import Hearing
from elocute.scoring.learned.miscues import Script

Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.intp]

BINS = 8  # of Hu's histogram of the expected phone's posterior
_SLACK = 8  # frames that a rival may take from each neighbour
_MISFIT = -5.0  # log posterior per frame
_PUNCTUATION_PAUSE = 60  # frames of a pause that punctuation excuses


class Evidence(NamedTuple):
    """Features of the phones and words that were said, one column each."""

    phones: Floats  # [features, phones]
    expected: NDArray[np.int32]  # each phone's number in the model
    word_starts: Indices  # each word's first column in `phones`
    sentence: Floats  # [features]
    histograms: Floats  # [bins, phones], in frames
    # [phones, rivals]: how much better each phone of the model, and last none, would have fitted.
    rivals: Floats


def gather(model: AcousticModel, script: Script, hearing: Hearing) -> Evidence:
    """The trail must hold at least one word."""
    trail = hearing.trail
    table = np.array(trail.path, np.float64).T
    path_phones, bounds = (
        table[2].astype(np.int32),
        np.append(table[3], table[4, -1]).astype(np.int32),
    )
    lengths = np.array([len(take.segments) for take in trail.takes])
    word_starts = np.cumsum(lengths) - lengths
    said = np.searchsorted(bounds, [s.start for take in trail.takes for s in take.segments])
    phones, spans = path_phones[said], np.diff(bounds)
    frames = spans[said].astype(np.float32)

    def rivals(scores: _engine.Frames, path: NDArray[np.int32], slack: int) -> Floats:
        return _engine.rival_scores(scores, model.states, path, bounds, slack)

    whole_path = rivals(hearing.log_posteriors, path_phones, 0)
    neural = whole_path[said, :-1] / frames[:, None]
    mixture = rivals(hearing.mixture_ratios, path_phones, 0)[said, :-1] / frames[:, None]
    # A neighbour that is itself wrong would give its frames away, and drag this phone down.
    fits = whole_path[np.arange(len(spans)), path_phones] > _MISFIT * spans
    loose = rivals(hearing.log_posteriors, np.where(fits, path_phones, -1), _SLACK)[said]
    own = np.arange(len(said)), phones
    loose = np.maximum(loose - loose[own][:, None], -200)

    expected = _expected_posteriors(
        model, hearing.log_posteriors.array, np.repeat(path_phones, spans)
    )
    cells = np.minimum(expected * BINS, BINS - 1).astype(np.intp) + np.repeat(
        np.arange(len(spans)) * BINS, spans
    )
    histograms = (
        np.bincount(cells, minlength=len(spans) * BINS).reshape(-1, BINS)[said].T.astype(np.float32)
    )
    loudness = (
        np.add.reduceat(np.maximum(hearing.observation.loudness, -40), bounds[:-1])[said] / frames
    )
    pauses = _pauses(script, hearing)
    log_frames = np.log(frames)
    first, last = np.zeros((2, len(said)), np.float32)
    first[word_starts] = last[word_starts + lengths - 1] = 1
    around = np.repeat(np.log1p(np.stack([pauses[:-1], pauses[1:]]) / 5), lengths, axis=1)
    identity = np.zeros_like(neural)
    identity[own] = 1

    scalars = [
        *_standing(neural, own),
        *_standing(mixture, own),
        *_standing(loose / 8, own)[1:],
        np.arcsinh(loose[:, -1] / 8),
        np.maximum(table[5, said] / frames, -15) / 3,
        np.log(np.maximum.reduceat(expected, bounds[:-1])[said] + 1e-3) / 2,
        log_frames - 2.3,
        log_frames - log_frames.mean(),
        loudness / 10 + 1,
        first,
        last,
        np.log(np.repeat(lengths, lengths)) - 1,
    ]
    features = np.concatenate(
        [scalars, around, histograms / frames, identity.T, _shares(neural).T, _shares(mixture).T],
        dtype=np.float32,
    )
    sentence = _sentence(model, script, hearing, frames, pauses[1:-1], loudness)
    evidence = loose + np.pad(
        0.4 * (mixture - mixture[own][:, None]) * frames[:, None], ((0, 0), (0, 1))
    )
    return Evidence(features, phones, word_starts, sentence, histograms, evidence)


def _expected_posteriors(
    model: AcousticModel, log_posteriors: Floats, phone_of_frame: NDArray[np.int32]
) -> Floats:
    rows = phone_of_frame * model.states + np.arange(model.states)[:, None]
    expected: Floats = np.exp(log_posteriors[rows, np.arange(len(phone_of_frame))]).sum(axis=0)
    return expected


def _standing(scores: Floats, own: tuple[Indices, NDArray[np.int32]]) -> list[Floats]:
    """The expected phone's score, its lead over the best other, and its log share of them all."""
    others = scores.copy()
    others[own] = -np.inf
    mine = scores[own]
    lead = mine - others.max(axis=1)
    odds = np.log(np.exp(np.minimum(others - mine[:, None], 40)).sum(axis=1) + 1e-9)
    return [np.arcsinh(mine / 2) + 1, np.arcsinh(lead / 2), np.logaddexp(0, odds) / 4]


def _shares(scores: Floats) -> Floats:
    """A soft vote for what the sound was."""
    weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / 2)
    shares: Floats = 2 * weights / weights.sum(axis=1, keepdims=True)
    return shares


def _pauses(script: Script, hearing: Hearing) -> Floats:
    """Frames before each word that was said and after the last, with none at either end."""
    takes = hearing.trail.takes
    pauses = np.zeros(len(takes) + 1, np.float32)
    for i in range(1, len(takes)):
        excused = _PUNCTUATION_PAUSE if script.tokens[takes[i - 1].word].pause else 0
        pauses[i] = max(0, takes[i].start - takes[i - 1].end - excused)
    return pauses


def _sentence(
    model: AcousticModel,
    script: Script,
    hearing: Hearing,
    frames: Floats,
    pauses: Floats,
    loudness: Floats,
) -> Floats:
    """Rates and shares, so that a long passage looks like a short one read in the same way."""
    trail = hearing.trail
    words, speech, paused = len(trail.takes), float(frames.sum()), float(pauses.sum())
    inserted = sum(segment.end - segment.start for segment in trail.inserted)
    repeated = sum(take.end - take.start for take in trail.repeated)
    reached = trail.takes[-1].word + 1
    return np.array(
        [
            2 * np.log(speech / len(frames) / 11),
            2 * np.log((speech + paused) / len(frames) / 13),
            4 * paused / (speech + paused),
            2 * np.count_nonzero(pauses > 15) / words,
            4 * np.count_nonzero(pauses > 45) / words,
            np.log1p(np.sqrt(pauses @ pauses / words) / 10),
            5 * np.log(frames).std() - 2.5,
            loudness.std() / 4 - 2,
            4 * inserted / (speech + inserted),
            4 * repeated / (speech + repeated),
            4 * (1 - words / reached),
            2 * (1 - reached / len(script.tokens)),
            np.log(min(len(frames), 40) / 18),
        ],
        np.float32,
    )
