"""Copies of a recording as other rooms, microphones, codecs and voices would have made it."""

import io
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from elocute.audio import load
from elocute.training.scoring.clips import RATE

Samples = NDArray[np.floating[Any]]


def degrade(samples: NDArray[np.int16], random: np.random.Generator) -> Samples:
    """Apply a random few of the changes below. None of them moves the speech in time."""
    audio: Samples = samples.astype(np.float32) / 32768
    if random.random() < 0.6:
        audio = _colour(audio, random, reverberant=random.random() < 0.4)
    if random.random() < 0.55:
        audio = audio + noise(len(audio), random) * audio.std() * _amplitude(
            -random.uniform(10, 40)
        )
    audio = audio / max(np.abs(audio).max(), 1e-6)
    if random.random() < 0.06:
        audio = np.clip(audio * random.uniform(1.5, 4), -1, 1)
    audio = audio * _amplitude(-random.uniform(1, 12))
    if random.random() < 0.2:
        audio = narrow_band(audio)
    if random.random() < 0.1 and len(audio) > RATE:
        audio = through_codec(
            audio, *[("libopus", 14000), ("libmp3lame", 24000)][random.integers(2)]
        )
    if random.random() < 0.2:  # so quiet that 16 bits leave few steps
        audio = np.round(audio * _amplitude(-random.uniform(20, 35)) * 32768) / 32768
    return audio.astype(np.float32)


def resample(audio: Samples, speed: float) -> Samples:
    """Play faster and higher, as a smaller speaker would sound, or slower and lower."""
    return load(audio, round(RATE * speed), RATE).samples


def narrow_band(audio: Samples) -> Samples:
    """Through 8 kHz and back."""
    return load(load(audio, RATE, 8000).samples, 8000, RATE).samples


def through_codec(audio: Samples, codec: str, bit_rate: int) -> Samples:
    """Encode and decode again."""
    file = io.BytesIO()
    with av.open(file, "w", format="mp3" if "mp3" in codec else "ogg") as container:
        stream: Any = container.add_stream(codec, rate=RATE, layout="mono", bit_rate=bit_rate)
        frame = av.AudioFrame.from_ndarray(audio.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return load(file.getvalue(), None, RATE).samples


def noise(length: int, random: np.random.Generator) -> Samples:
    """Noise of unit power, from white to brown, which sometimes hums or swells."""
    size = 1 << (length - 1).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    shape = (hertz + 50) ** -random.uniform(0, 1) * _response(hertz, random)
    spectrum = np.fft.rfft(random.standard_normal(size, np.float32)) * shape.astype(np.float32)
    sound = np.fft.irfft(spectrum)[:length]
    sound /= sound.std()
    if random.random() < 0.15:
        sound += _tone(length, random.choice([50, 60]), random)
    if random.random() < 0.3:
        sound *= _amplitude(_wander(length, 2 + length // 8000, 5, random))
    return np.asarray(sound / sound.std(), np.float32)


def non_speech(random: np.random.Generator) -> Samples:
    """A few seconds of background with knocks, hisses and beeps in it."""
    sound = noise(int(random.uniform(1, 4) * RATE), random) * np.float32(1e-3)
    for _ in range(random.integers(0, 7)):
        length = int(RATE * 10 ** random.uniform(-2, -0.1))
        start = random.integers(len(sound) - length)
        beep = random.random() < 0.35
        event = (
            _tone(length, 10 ** random.uniform(2.3, 3.4), random) if beep else noise(length, random)
        )
        decay = np.exp(-np.linspace(0, random.choice([0, 6]), length))
        sound[start : start + length] += event * decay * _amplitude(random.uniform(-55, -20))
    return sound


def _colour(audio: Samples, random: np.random.Generator, reverberant: bool) -> Samples:
    size = 1 << (len(audio) + RATE // 2).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    response = _response(hertz, random) / np.sqrt(1 + (random.uniform(20, 300) / (hertz + 1)) ** 4)
    spectrum = np.fft.rfft(audio, size)
    spectrum *= response.astype(np.float32)
    if reverberant:
        seconds = np.arange(RATE // 2) / RATE
        echoes = random.standard_normal(len(seconds)) * _amplitude(
            -60 * seconds / random.uniform(0.15, 0.6)
        )
        echoes *= _amplitude(-random.uniform(2, 14)) / np.linalg.norm(echoes)
        echoes[0] = 1
        spectrum *= np.fft.rfft(echoes.astype(np.float32), size)
    return np.fft.irfft(spectrum)[: len(audio)]


def _response(hertz: NDArray[Any], random: np.random.Generator) -> Any:
    """A smooth frequency response, a few decibels from flat."""
    decibels = np.interp(np.sqrt(hertz / hertz[-1]), np.linspace(0, 1, 7), random.normal(0, 4, 7))
    return _amplitude(decibels)


def _tone(length: int, hertz: float, random: np.random.Generator) -> Any:
    phase = np.arange(length, dtype=np.float32) * np.float32(2 * np.pi * hertz / RATE)
    return sum(np.sin(phase * k) / k for k in range(1, random.integers(2, 5)))


def _wander(length: int, knots: int, spread: float, random: np.random.Generator) -> Any:
    return np.interp(
        np.linspace(0, knots - 1, length), np.arange(knots), random.normal(0, spread, knots)
    )


def _amplitude(decibels: Any) -> Any:
    return np.exp(decibels * (np.log(10) / 20))
