"""A recording as a page holds it: playable, and measured for drawing."""

import base64
import io
from dataclasses import dataclass
from typing import Self

import numpy as np

from elocute.audio import Audio, Recording, load
from elocute.audio.recording import BLOCK_LENGTH, Samples
from elocute.cancellation import checkpoint
from elocute.errors import AudioError
from elocute.prosody.tracks import RATE
from elocute.results import Seconds

_SHORT = 120  # seconds; a longer recording is drawn more coarsely


@dataclass(frozen=True, eq=False)
class Sound:
    """`peaks` has the waveform's height, 0 to 1, for each `step`."""

    recording: Recording
    url: str
    step: Seconds
    peaks: Samples

    @classmethod
    def of(cls, audio: Audio, sample_rate: int | None, duration: Seconds) -> Self:
        """Load the audio from which a result of this `duration` was made."""
        recording = load(audio, sample_rate, RATE)
        if abs(recording.duration - duration) > 0.1:
            raise AudioError(
                f"the audio lasts {recording.duration:.1f} s, not the result's {duration:.1f} s"
            )
        samples = recording.samples
        step = 0.01 if recording.duration <= _SHORT else 0.02
        starts = np.arange(0, len(samples), round(step * RATE))
        peaks = np.maximum(
            np.maximum.reduceat(samples, starts), -np.minimum.reduceat(samples, starts)
        )
        peaks /= max(peaks.max(), 1e-3)
        return cls(recording, _data_url(recording), step, peaks)


def _data_url(recording: Recording) -> str:
    """FLAC, which every browser decodes, and with no delay that would shift the words."""
    import av

    file = io.BytesIO()
    with av.open(file, "w", "flac") as output:
        track = output.add_stream("flac", RATE, layout="mono", format="s16")
        assert isinstance(track, av.AudioStream)
        for start in range(0, len(recording.samples), BLOCK_LENGTH):
            checkpoint()
            block = recording.samples[np.newaxis, start : start + BLOCK_LENGTH]
            frame = av.AudioFrame.from_ndarray(block, "fltp", "mono")
            frame.sample_rate, frame.pts = RATE, start
            output.mux(track.encode(frame))
        output.mux(track.encode(None))
    return f"data:audio/flac;base64,{base64.b64encode(file.getbuffer()).decode()}"
