"""Have the engine measure each phone, word and sentence of a reading, for the fusion to weigh."""

from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.models.acoustic import AcousticModel
from elocute.scoring.learned.ear import Hearing
from elocute.scoring.learned.miscues import Script, frames_in

Floats: TypeAlias = NDArray[np.floating[Any]]

BINS = _engine.HISTOGRAM_BINS


class Evidence(NamedTuple):
    """What engine/scoring/evidence.h finds of the phones that were said. Phones are numbers."""

    word_starts: list[int]  # each word's first phone
    phones: Floats  # [phones, features]
    sentence: Floats  # [features]
    histograms: Floats  # [phones, bins], in frames
    expected: list[int]
    likeliest: list[int]  # the speech phone that fits best
    absent: list[bool]  # silence or nothing fits better still


def gather(model: AcousticModel, script: Script, hearing: Hearing) -> Evidence:
    """The trail must hold at least one word."""
    trail = hearing.trail
    said: list[int] = []
    word_starts, words = [], []
    for word, _, segments in trail.takes:
        word_starts.append(len(said))
        words.append((len(segments), script.tokens[word].pause))
        said += [segment.start for segment in segments]
    measured = _engine.gather_evidence(
        *_sounds(model, hearing),
        trail.path,
        said,
        words,
        trail.takes[-1].word + 1,
        len(script.tokens),
        frames_in(trail.inserted),
        frames_in(trail.repeated),
    )
    return Evidence(word_starts, *measured)


def count_speech(model: AcousticModel, hearing: Hearing, start: int, end: int) -> int:
    """How many of these frames are speech, by both their energy and the network."""
    return _engine.count_speech(*_sounds(model, hearing), start, end)


def _sounds(
    model: AcousticModel, hearing: Hearing
) -> tuple[_engine.PhoneSet, _engine.Frames, _engine.Frames, _engine.Observation]:
    return _phone_set(model), hearing.log_posteriors, hearing.mixture_ratios, hearing.observation


@cache
def _phone_set(model: AcousticModel) -> _engine.PhoneSet:
    speech = [model.phone_index[phone] for phone in model.speech_phones]
    return _engine.PhoneSet(model.states, model.silence, speech)
