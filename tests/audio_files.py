"""Make test audio, and encode it as each kind of file that users bring."""

import io
from typing import NamedTuple

import av
import numpy as np


class Kind(NamedTuple):
    container: str
    codec: str
    options: dict[str, str] | None = None
    live: bool = False  # written without seeking back, so the header has no sizes or duration


_FRAGMENTS = {"movflags": "empty_moov+default_base_moof", "frag_duration": "500000"}
KINDS = {
    "wav": Kind("wav", "pcm_s16le"),
    "wav-8": Kind("wav", "pcm_u8"),
    "wav-24": Kind("wav", "pcm_s24le"),
    "wav-32": Kind("wav", "pcm_s32le"),
    "wav-64": Kind("wav", "pcm_s64le"),
    "wav-float": Kind("wav", "pcm_f32le"),
    "wav-double": Kind("wav", "pcm_f64le"),
    "wav-mulaw": Kind("wav", "pcm_mulaw"),
    "wav-rf64": Kind("wav", "pcm_s16le", {"rf64": "always"}),
    "wav-live": Kind("wav", "pcm_s16le", live=True),
    "flac": Kind("flac", "flac"),
    "flac-live": Kind("flac", "flac", live=True),
    "mp3": Kind("mp3", "libmp3lame"),
    "mp3-live": Kind("mp3", "libmp3lame", live=True),
    "ogg": Kind("ogg", "libopus"),
    "ogg-vorbis": Kind("ogg", "vorbis"),
    "webm": Kind("webm", "libopus"),
    "webm-live": Kind("webm", "libopus", {"live": "1"}, live=True),
    "m4a": Kind("mp4", "aac"),
    "m4a-live": Kind("mp4", "aac", _FRAGMENTS, live=True),
}


class Pipe(io.RawIOBase):
    """A file that cannot seek, and reads little at a time."""

    def __init__(self, content=b""):
        self.content = io.BytesIO(content)

    def readable(self):
        return True

    def writable(self):
        return True

    def read(self, size):
        return self.content.read(min(size, 4000))

    def write(self, data):
        return self.content.write(data)


def encode(samples, rate=16000, kind="wav"):
    """The bytes of a file of one of `KINDS`, from int16 or float [length] or [channels, length].

    Opus takes 8, 12, 16, 24 or 48 kHz and always decodes at 48 kHz.
    """
    container, codec, options, live = KINDS[kind]
    samples = np.atleast_2d(samples / 32768 if samples.dtype == np.int16 else samples)
    if codec == "vorbis" and len(samples) == 1:  # FFmpeg's encoder is stereo only
        samples = np.repeat(samples, 2, axis=0)
    layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(samples)]
    pipe = Pipe()
    with av.open(pipe if live else pipe.content, "w", container, options) as output:
        track = output.add_stream(codec, rate, {"strict": "experimental"}, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32, order="C"), "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        output.mux(track.encode(frame))
        output.mux(track.encode(None))
    return pipe.content.getvalue()


def tone(hz=440, seconds=1.0, rate=16000, amplitude=0.5):
    """A float32 sine wave."""
    times = np.arange(round(seconds * rate)) / rate
    return (amplitude * np.sin(2 * np.pi * hz * times)).astype(np.float32)


def babble(seconds=2.0, rate=16000):
    """Buzzes, hisses and pauses with the levels of clean speech, as float32."""
    times = np.arange(round(seconds * rate)) / rate
    noise = np.random.default_rng(0).standard_normal(len(times))
    buzz = sum(np.sin(2 * np.pi * 131 * n * times) / n for n in range(1, 25))
    syllables = np.sin(2 * np.pi * 2 * times)
    voiced, unvoiced = np.maximum(syllables, 0) ** 2, np.maximum(-syllables - 0.5, 0)
    return (0.2 * voiced * buzz + (0.06 * unvoiced + 0.0005) * noise).astype(np.float32)
