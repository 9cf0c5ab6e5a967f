"""Score a reading again and again as it grows, for a stream's partial results."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numpy.typing import NDArray

from elocute.errors import AudioError
from elocute.results import Result

_STEP_SECONDS = 0.25
_STEP_SHARE = 16  # later steps are this part of the length, so that the work stays in proportion


class LiveScore:
    """Scores at fixed lengths, so it makes no difference when the results are asked for."""

    def __init__(
        self, score: Callable[[NDArray[Any]], Result], unheard: Result, sample_rate: int
    ) -> None:
        self._score, self._unheard, self._rate = score, unheard, sample_rate
        self._latest, self._length = unheard, 0

    def follow(self, samples: NDArray[Any]) -> Result:
        """`samples` is all the audio so far."""
        length, shortest = self._length, round(_STEP_SECONDS * self._rate)
        while (longer := length + max(shortest, length // _STEP_SHARE)) <= len(samples):
            length = longer
        if length > self._length:
            latest = self._unheard
            with suppress(AudioError):  # still too short for a method that needs every word
                latest = self._score(samples[:length])
            self._latest, self._length = latest, length
        return self._latest
