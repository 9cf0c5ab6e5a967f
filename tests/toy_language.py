"""An invented language with phones that are not English, spoken by a few resonances."""

import json
import wave
from itertools import pairwise

import numpy as np

from elocute.training.word_errors import WordErrors, count_errors

RATE, HOP = 16000, 160
# Two resonances in hertz, and whether the phone is voiced.
PHONES = {
    "a": (750, 1300, True),
    "ə": (500, 1500, True),
    "i": (280, 2300, True),
    "u": (320, 750, True),
    "m": (250, 1150, True),
    "l": (400, 1900, True),
    "s": (4500, 6000, False),
    "ʃ": (2400, 3400, False),
}
WORDS = "masă lași sală șal iș sumă mișu lumă ui salam"


def phones_of(word):
    return list(word.replace("ă", "ə").replace("ș", "ʃ"))


def speak(text, rng, accent=(1, 1)):
    """Samples and phone labels. `accent` scales the first and the second resonance."""
    labels, frames = [], [None] * rng.integers(15, 30)
    for word in text.split():
        for phone in phones_of(word):
            start = len(frames)
            frames += [phone] * rng.integers(6, 13)
            labels.append({"phone": phone, "start": start / 100, "end": len(frames) / 100})
        frames += [None] * rng.choice([0, 0, 15])
    frames += [None] * rng.integers(15, 30)

    # Resonances glide, so a phone's edges sound of its neighbours.
    tracks = np.array([PHONES[phone or "ə"][:2] for phone in frames], float) * accent
    tracks *= rng.uniform(0.9, 1.1) * rng.uniform(0.95, 1.05, 2)  # each time another speaker
    tracks = np.exp([np.convolve(np.log(t), [0.2] * 5, "same") for t in tracks.T])
    hertz = np.fft.rfftfreq(2 * HOP, 1 / RATE)
    filters = sum(1 / (1 + ((hertz - t[:, None]) / (60 + t[:, None] / 20)) ** 2) for t in tracks)
    source = rng.normal(size=(len(frames) + 1, HOP))
    pulses = (np.arange(source.size) % rng.integers(90, 130) == 0).reshape(source.shape) * 10
    voiced = np.array([bool(phone) and PHONES[phone][2] for phone in [*frames, None]])[:, None]
    source = np.where(voiced, pulses + source / 5, source / 3)
    windows = np.array([np.r_[a, b] for a, b in pairwise(source)]) * np.hanning(2 * HOP)
    loud = np.array([phone is not None for phone in frames])[:, None]
    pieces = np.fft.irfft(np.fft.rfft(windows) * filters * loud)
    samples = (pieces[1:, :HOP] + pieces[:-1, HOP:]).ravel()
    return (0.2 * samples + rng.normal(0, 0.001, len(samples))).clip(-1, 1), labels


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


def write_dictionary(path):
    lines = (f"{word} {' '.join(phones_of(word))}\n" for word in WORDS.split())
    path.write_text("".join(lines), encoding="utf-8")
    return path


def write_corpus(path, count, seed, accent=(1, 1)):
    """A manifest of four-word sentences. Returns its rows, with each one's true `phones`."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(count):
        text = " ".join(rng.choice(WORDS.split(), 4))
        samples, labels = speak(text, rng, accent)
        audio = write_wav(path.with_name(f"{path.stem}-{number}.wav"), samples)
        rows.append({"id": f"r{number}", "audio": str(audio), "text": text, "phones": labels})
    write_manifest(path, rows)
    return rows


def write_manifest(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def word_errors(recognizer, rows):
    """The share of the rows' words that the recogniser gets wrong."""
    heard = ((row["text"], recognizer.recognize(row["audio"]).text) for row in rows)
    return sum((count_errors(a.split(), b.lower().split()) for a, b in heard), WordErrors()).rate
