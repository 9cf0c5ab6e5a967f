"""Give each frame the state that it first trains: from labelled phones, or else speech or pause."""

import json
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elocute.errors import ManifestError
from elocute.lexicon.notation import model_phone
from elocute.models.acoustic import AcousticModel
from elocute.models.parameters import SILENCE, Integers

SPEECH, PAUSE = -1, -2
_PAUSES = frozenset({"", "sil", "sp", "pau", "h#"})
_OVERRUN = 0.1  # seconds by which a label may end after its recording


def first_states(model: AcousticModel, speech: NDArray[np.bool], labels: Any) -> Integers:
    """A labelled phone is shared evenly among its states, and what no label covers is a pause.

    `labels` is a manifest's field: a list of objects with `phone`, `start` and `end`, or its JSON.
    """
    if labels in (None, "", []):
        return np.where(speech, SPEECH, PAUSE).astype(np.int32)
    states = np.full(len(speech), PAUSE, np.int32)
    phones, period = frozenset(model.phones), model.seconds(1)
    for symbol, start, end in _parsed(labels):
        phone = model_phone(symbol, phones) if symbol else None
        if phone is None and symbol.lower() not in _PAUSES:
            raise ManifestError(f"the label {symbol!r} is not a phone of the dictionary")
        if not 0 <= start <= end <= len(states) * period + _OVERRUN:
            raise ManifestError(
                f"the label {symbol!r}, from {start:g} to {end:g} seconds, is not within the audio"
            )
        if phone not in (None, SILENCE):
            frames = states[round(start / period) : round(end / period)]
            own = np.linspace(0, model.states, len(frames), endpoint=False).astype(np.int32)
            frames[:] = model.phone_index[str(phone)] * model.states + own
    return states


def _parsed(labels: Any) -> list[tuple[str, float, float]]:
    try:
        items = json.loads(labels) if isinstance(labels, str) else labels
        found = [(i["phone"].strip(), float(i["start"]), float(i["end"])) for i in items]
    except (AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError):
        found = [("", math.nan, math.nan)]
    if any(math.isnan(start + end) for _, start, end in found):
        raise ManifestError('`labels` must be a list of {"phone", "start", "end"}, in seconds')
    return found
