"""Follow an utterance as it grows, for a stream's partial results."""

from itertools import compress, count
from operator import ne
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.audio import load
from elocute.cancellation import checkpoint
from elocute.recognition.confidence import Found, Yardstick
from elocute.recognition.decoding import Decoded, Decoding
from elocute.recognition.speech import speech_mask
from elocute.transcripts import Recognition, RecognizedWord

# In frames. Each hop is normalised with the audio before it and a little after.
_HOP, _BEFORE, _AFTER = 16, 400, 8
_WARM_UP = 40  # of audio after the first speech, before anything is decoded


class Live:
    """Hops lie at fixed places, so it makes no difference when the results are asked for."""

    def __init__(self, decoding: Decoding, assumed: _engine.ObserveOptions, rate: int) -> None:
        self._decoding, self._assumed, self._rate = decoding, assumed, rate
        self._decoder = decoding.begin()
        self._heard = 0  # frames that have been looked at
        self._first: int | None = None  # where the search began, once there has been speech
        self._yardsticks: list[Yardstick] = []
        self._found: list[tuple[int, int, int, float, float]] = []  # when last asked
        self._words: tuple[RecognizedWord, ...] = ()  # the same, as they were given

    def follow(self, samples: NDArray[Any]) -> Recognition:
        """The words so far. `samples` is all the audio so far."""
        model = self._decoding.model
        while self._sample(self._heard + _HOP + _AFTER) <= len(samples):
            checkpoint()
            self._hop(samples)
        duration = round(len(samples) / self._rate, 4)
        found, hypotheses, _ = self._decoder.transcript()
        if not found or self._first is None:
            return Recognition(model.name, duration)
        self._yardsticks = [Yardstick(*map(np.concatenate, zip(*self._yardsticks, strict=True)))]
        # A word's confidence depends on its neighbours, so reading resumes just before a change.
        changes = compress(count(), map(ne, found, self._found))
        kept = max(next(changes, min(len(found), len(self._found))) - 1, 0)
        context = min(kept, 1)
        skip = found[kept - 1][1] if context else 0  # frames
        recent = [Found(w, a - skip, b - skip, *rest) for w, a, b, *rest in found[kept - context :]]
        yardstick = Yardstick(*(values[skip:] for values in self._yardsticks[0]))
        words, alternatives = self._decoding.read(
            Decoded(recent, hypotheses, yardstick, self._first + skip)
        )
        self._found, self._words = found, self._words[:kept] + words[context:]
        return Recognition(model.name, duration, (), self._words, alternatives)

    def _hop(self, samples: NDArray[Any]) -> None:
        model, end = self._decoding.model, self._heard + _HOP
        first = max(self._heard - _BEFORE, 0)
        window = samples[self._sample(first) : self._sample(end + _AFTER)]
        recording = load(window, self._rate, model.settings.sample_rate)
        seen = model.front_end.observe(recording.samples, self._assumed)
        start, speech = self._heard - first, seen.speech[: end - first]
        if self._first is None:
            # Until a voice sets the level, noise would be amplified and taken for words.
            spoken = np.flatnonzero(speech_mask(seen)[: len(speech)])
            if len(spoken) < _AFTER or spoken[0] + _WARM_UP > len(speech):
                self._heard = end
                return
            start = max(int(spoken[0]) - _HOP, 0)
            self._first = first + start
        scorer = self._decoding.scorer(_engine.Frames(seen.features.array[:, start : end - first]))
        self._decoder.advance(scorer, 0, scorer.frames)
        self._yardsticks.append(Yardstick.of(scorer.best.array, speech[start:]))
        self._heard = end

    def _sample(self, frame: int) -> int:
        return round(self._decoding.model.seconds(frame) * self._rate)
