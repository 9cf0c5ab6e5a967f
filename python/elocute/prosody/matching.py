"""Cut a learner's phones at the same acoustic events as the reference's.

An aligner may put an unclear boundary, as in "with the", at either of two places. Aligned apart,
two readings would then differ in rhythm when they do not.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.prosody.syllables import Floats
from elocute.results import Seconds, Word

_REACH = 10  # frames
_SHARPNESS, _STIFFNESS = 4.0, 0.2  # see engine/frontend/time_warp.h
_QUIET_FRAMES = 2  # put in where only the other reading pauses, for that pause to match
_LONE_PAUSE = 12  # frames
# The warp draws unlike voices' rhythms together, so the aligner keeps a say, up to so many frames.
_ALIGNERS_SHARE, _ALIGNERS_REACH = 0.4, 6


class Template(NamedTuple):
    """An aligned reading, ready to be warped."""

    words: Sequence[Word]
    step: Seconds  # from one frame to the next
    features: NDArray[np.float32]  # [features, frames], scaled by their spread over the speech
    quietest: int
    marks: Floats  # in frames: 0, each phone's start and end, and the end

    @classmethod
    def of(cls, words: Sequence[Word], seen: _engine.Observation, step: Seconds) -> Self:
        features = seen.features.array
        marks = np.r_[0, phone_times(words).ravel() / step, features.shape[1]].round()
        speech = features[:, int(marks[1]) : int(marks[-2])]
        spread = (speech.std(axis=1, keepdims=True) + 1e-3) * len(features) ** 0.5
        scaled = (features - speech.mean(axis=1, keepdims=True)) * (_SHARPNESS / spread)
        return cls(words, step, scaled, int(seen.loudness.argmin()), marks)

    def with_pauses(self, wanted: NDArray[np.bool]) -> tuple[NDArray[np.float32], Floats]:
        """The features and the marks, with quiet frames put into the wanted gaps between phones."""
        places = np.repeat(self.marks[::2][wanted].astype(np.intp), _QUIET_FRAMES)
        frames = np.insert(np.arange(self.features.shape[1]), places, self.quietest)
        added = np.column_stack([np.zeros(len(wanted)), _QUIET_FRAMES * wanted]).cumsum()
        return self.features[:, frames], self.marks + added


def phone_times(words: Sequence[Word]) -> Floats:
    """[phones, 2]: each start and end."""
    return np.array([(phone.start, phone.end) for word in words for phone in word.phones], float)


def matched(reference: Template, learner: Template) -> tuple[Word, ...]:
    """The learner's words, timed anew. Both readings have the same phones."""
    spans = np.diff([reference.marks, learner.marks])
    stride = float(np.clip(spans[1, 1::2].sum() / spans[0, 1::2].sum(), 1 / 4, 4))
    gaps = spans[:, ::2] / [[1], [stride]]
    wanted = (gaps < _QUIET_FRAMES) & (gaps[::-1] >= _LONE_PAUSE)
    wanted[:, [0, -1]] = True
    source, their_marks = reference.with_pauses(wanted[0])
    target, own_marks = learner.with_pauses(wanted[1])

    # The learner is first brought to the reference's tempo, which the warp's stiffness favours.
    target = _resampled(target, stride)
    guide = np.interp(np.arange(source.shape[1]) + 0.5, their_marks, own_marks) / stride
    guide = np.maximum.accumulate(np.minimum(guide.astype(np.int32), target.shape[1] - 1))
    starts = _engine.warp_time(
        _engine.Frames(source), _engine.Frames(target), guide, _REACH, _STIFFNESS
    )
    moved = np.interp(starts[their_marks[1:-1].astype(np.intp)] * stride, own_marks, learner.marks)
    moved += _ALIGNERS_SHARE * (learner.marks[1:-1] - moved).clip(-_ALIGNERS_REACH, _ALIGNERS_REACH)

    times = iter((np.maximum.accumulate(moved) * learner.step).round(3).tolist())
    timed = []
    for word in learner.words:
        phones = tuple(replace(phone, start=next(times), end=next(times)) for phone in word.phones)
        timed.append(replace(word, start=phones[0].start, end=phones[-1].end, phones=phones))
    return tuple(timed)


def _resampled(features: NDArray[np.float32], stride: float) -> NDArray[np.float32]:
    last = features.shape[1] - 1
    places = ((np.arange(np.ceil((last + 1) / stride)) + 0.5) * stride - 0.5).clip(0, last)
    frames, shares = places.astype(np.intp), (places % 1).astype(np.float32)
    later = features[:, np.minimum(frames + 1, last)]
    return np.asarray(features[:, frames] * (1 - shares) + later * shares)
