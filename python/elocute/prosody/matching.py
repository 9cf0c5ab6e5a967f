"""Cut a learner's phones at the same acoustic events as the reference's.

An aligner may put an unclear boundary, as in "with the", at either of two places. Aligned apart,
two readings would then differ in rhythm when they do not.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.prosody.syllables import SHORTEST_PAUSE, Floats
from elocute.results import Seconds, Word

_REACH = 10  # frames
_SMALL_ERROR = 3  # frames
_STIFFNESS = 0.15
_NO_PAUSE: Seconds = 0.05


def phone_times(words: Sequence[Word]) -> Floats:
    """[phones, 2]: each start and end."""
    return np.array([(phone.start, phone.end) for word in words for phone in word.phones], float)


def matched(
    reference: Sequence[Word],
    reference_features: NDArray[np.float32],
    learner: Sequence[Word],
    learner_features: NDArray[np.float32],
    step: Seconds,
) -> tuple[Word, ...]:
    """The learner's words, timed anew. Both have the same phones, and a frame every `step`."""
    theirs, own = phone_times(reference) / step, phone_times(learner) / step
    their_end, own_end = reference_features.shape[1], learner_features.shape[1]
    their_marks, own_marks = np.r_[0, theirs.ravel(), their_end], np.r_[0, own.ravel(), own_end]
    # The learner is first brought to the reference's tempo, which the warp's stiffness favours.
    stride = np.clip(np.diff(own).sum() / np.diff(theirs).sum(), 1 / 4, 4)
    places = np.minimum((np.arange(np.ceil(own_end / stride)) + 0.5) * stride, own_end - 0.5) - 0.5
    frames, shares = places.astype(np.intp), np.maximum(places, 0) % 1
    target = _standardised(learner_features, own)
    target = (
        target[:, frames] * (1 - shares) + target[:, np.minimum(frames + 1, own_end - 1)] * shares
    )
    guide = np.interp(np.arange(their_end) + 0.5, their_marks, own_marks) / stride
    starts = _engine.warp_time(
        _engine.Frames(_standardised(reference_features, theirs)),
        _engine.Frames(target),
        np.maximum.accumulate(np.minimum(guide.astype(np.int32), len(frames) - 1)),
        _REACH,
        _STIFFNESS,
    )
    moved = np.minimum(starts[theirs.round().astype(np.intp)] * stride, own_end).astype(float)
    # Two voices match less surely, and small errors of the warp and the aligner partly cancel.
    moved += np.clip(own - moved, -_SMALL_ERROR, _SMALL_ERROR) / 2

    # A pause that only one of them makes has nothing to match, so the words beside it stay put.
    gaps = np.stack([np.diff(marks)[::2] for marks in (their_marks, own_marks)]) * step
    lone = (gaps.min(axis=0) < _NO_PAUSE) & (gaps.max(axis=0) >= SHORTEST_PAUSE)
    lengths = np.array([len(word.phones) for word in learner])
    firsts = np.cumsum(lengths) - lengths
    stays = np.repeat(np.logical_or.reduceat(lone[:-1] | lone[1:], firsts), lengths)
    moved[stays] = own[stays]
    joined = gaps[0, 1:-1] < step / 2
    _join(moved, joined & stays[:-1] & ~stays[1:], joined & ~stays[:-1] & stays[1:])

    times = iter((np.maximum.accumulate(moved.ravel()) * step).round(3).tolist())
    timed = []
    for word in learner:
        phones = tuple(replace(phone, start=next(times), end=next(times)) for phone in word.phones)
        timed.append(replace(word, start=phones[0].start, end=phones[-1].end, phones=phones))
    return tuple(timed)


def _join(times: Floats, to_earlier: NDArray[np.bool], to_later: NDArray[np.bool]) -> None:
    """Where a phone that moved meets one that did not, the latter's boundary holds for both."""
    times[1:, 0][to_earlier] = times[:-1, 1][to_earlier]
    times[:-1, 1][to_later] = times[1:, 0][to_later]


def _standardised(features: NDArray[np.float32], phones: Floats) -> NDArray[np.float32]:
    """Scaled by the spread over the speech, so that two unrelated frames lie about 1.4 apart."""
    speech = features[:, round(phones[0, 0]) : round(phones[-1, 1])]
    spread = (speech.std(axis=1, keepdims=True) + 1e-3) * len(features) ** 0.5
    return np.asarray((features - speech.mean(axis=1, keepdims=True)) / spread)
