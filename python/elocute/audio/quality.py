"""Name the faults of a recording that make its scores less reliable."""

from functools import lru_cache

import numpy as np

from elocute.audio.recording import Recording, Samples

_CLIPPED_SHARE = 0.002
_LOW_LEVEL = 10 ** (-42 / 10)  # power of the loudest frames; full scale is 1
_NOISY_RANGE = 10 ** (20 / 10)  # the loudest frames over the quietest
_NARROW_SHARE = 10 ** (-45 / 10)  # power above the telephone band over all power
_TELEPHONE_EDGE = 4600  # hertz; past 4000 by the transition band of common resamplers
_DIGITAL_SILENCE = 10 ** (-80 / 10)  # relative to the loudest frame

_FRAME_SECONDS = 0.016
_MIN_FRAMES = 16
_SPECTRUM_FRAMES = 8


def quality_warnings(recording: Recording) -> tuple[str, ...]:
    """Those of "clipping", "low_level", "noise" and "narrow_band" that apply, in that order."""
    width = min(round(_FRAME_SECONDS * recording.sample_rate), len(recording.samples))
    count = len(recording.samples) // width
    frames = recording.samples[: count * width].reshape(count, width)
    energy = np.vecdot(frames, frames)
    power = np.sort(energy / width - np.square(np.einsum("ft->f", frames) / width))  # less offset
    # Padding and noise gates leave digital silence, which says nothing about the noise.
    sounding = power[power.searchsorted(_DIGITAL_SILENCE * power[-1], "right") :]
    # Pauses can fill most of a recording, so the level of its speech is read near the top.
    level = power[-1 - len(sounding) // 50]
    enough = len(sounding) >= _MIN_FRAMES
    faults = {
        "clipping": recording.clipped > _CLIPPED_SHARE,
        "low_level": level < _LOW_LEVEL,
        "noise": enough and level < _NOISY_RANGE * sounding[len(sounding) // 20],
        "narrow_band": enough and _is_narrow(frames, energy, recording.sample_rate),
    }
    return tuple(name for name, found in faults.items() if found)


def _is_narrow(frames: Samples, energy: Samples, rate: int) -> bool:
    """Whether even the frames that are richest in treble have none above the telephone band."""
    if rate <= 2 * _TELEPHONE_EDGE:
        return False  # a model at this rate misses nothing
    # Half the energy of the differences between neighbouring samples.
    treble = energy - np.vecdot(frames[:, 1:], frames[:, :-1])
    treble -= (np.square(frames[:, 0]) + np.square(frames[:, -1])) / 2
    treble *= treble / (energy + 1e-20)  # prefers a hiss to a vowel that is merely loud
    richest = frames[treble.argpartition(-_SPECTRUM_FRAMES)[-_SPECTRUM_FRAMES:]]
    width = frames.shape[1]
    # The two lowest bins hold the offset.
    spectra = np.square(np.abs(np.fft.rfft(richest * _window(width))[:, 2:]))
    above = spectra[:, _TELEPHONE_EDGE * width // rate - 2 :]
    return bool(above.sum() < _NARROW_SHARE * spectra.sum())


@lru_cache(maxsize=4)
def _window(width: int) -> Samples:
    return np.hanning(width + 1)[:-1].astype(np.float32)
