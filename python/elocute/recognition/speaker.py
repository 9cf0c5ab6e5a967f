"""A memory of one voice, which the caller holds and passes from call to call."""

from typing import NamedTuple

from elocute import _engine
from elocute.errors import OptionError
from elocute.models.acoustic import AcousticModel
from elocute.recognition.speech import has_speech

_MEMORY_FRAMES = 1500.0  # of speech; older frames fade, so a new room or microphone is followed


class _Voice(NamedTuple):
    model: str
    mean: list[float]
    mean_frames: float
    warp: float
    warp_frames: float


class Speaker:
    """Carries the mean spectrum and the vocal tract warp of one speaker on one microphone.

    Short recordings say little about either, so each call starts from what earlier ones found, and
    updates it. It pickles, and serves one acoustic model.
    """

    def __init__(self) -> None:
        self._voice: _Voice | None = None  # replaced whole, so threads need no lock

    @property
    def warp(self) -> float | None:
        """The frequency warp so far: about 1 for an adult and higher for a child."""
        return self._voice.warp if self._voice else None

    def __repr__(self) -> str:
        return f"Speaker(warp={self.warp:.3f})" if self._voice else "Speaker()"

    def normalisation(
        self, model: AcousticModel, default: _engine.ObserveOptions
    ) -> _engine.ObserveOptions:
        """What to assume of the next recording."""
        if (voice := self._voice) is None:
            return default
        if voice.model != model.name:
            raise OptionError(f"this Speaker belongs to the model {voice.model}, not {model.name}")
        return _engine.ObserveOptions(
            model.typical_speech, voice.warp, voice.mean, voice.mean_frames, voice.warp_frames
        )

    def remember(
        self, model: AcousticModel, assumed: _engine.ObserveOptions, seen: _engine.Observation
    ) -> None:
        """Take in a recording, unless it holds no speech."""
        if has_speech(seen):
            mean_frames, warp_frames = (
                min(frames + seen.weight, _MEMORY_FRAMES)
                for frames in (assumed.prior_frames, assumed.warp_frames)
            )
            self._voice = _Voice(
                model.name, seen.mean.tolist(), mean_frames, seen.warp, warp_frames
            )
