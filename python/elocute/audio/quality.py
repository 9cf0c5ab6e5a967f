"""Name the faults of a recording that make its scores less reliable."""

from elocute import _engine
from elocute.audio.recording import Recording

_CLIPPED_SHARE = 0.002
_LOW_LEVEL = 10 ** (-42 / 10)  # power of the loudest frames; full scale is 1
_NOISY_RANGE = 10 ** (20 / 10)  # the loudest frames over the quietest
_NARROW_SHARE = 10 ** (-45 / 10)  # power above the telephone band over all power
_TELEPHONE_EDGE = 4600  # hertz; past 4000 by the transition band of common resamplers
_FRAME_SECONDS = 0.016


def quality_warnings(recording: Recording) -> tuple[str, ...]:
    """Those of "clipping", "low_level", "noise" and "narrow_band" that apply, in that order."""
    samples, rate = recording.samples, recording.sample_rate
    width = min(round(_FRAME_SECONDS * rate), len(samples))
    level, floor, treble = _engine.measure_quality(samples, width, _TELEPHONE_EDGE / rate)
    has_treble = rate > 2 * _TELEPHONE_EDGE  # a model at a lower rate misses nothing
    faults = {
        "clipping": recording.clipped > _CLIPPED_SHARE,
        "low_level": level < _LOW_LEVEL,
        "noise": floor is not None and level < _NOISY_RANGE * floor,
        "narrow_band": has_treble and treble is not None and treble < _NARROW_SHARE,
    }
    return tuple([name for name, found in faults.items() if found])
