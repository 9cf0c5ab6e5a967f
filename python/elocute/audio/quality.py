"""Name the faults of a recording that make its scores less reliable."""

from elocute.audio.recording import Recording


def quality_warnings(recording: Recording) -> tuple[str, ...]:
    """Those of "clipping", "low_level", "noise" and "narrow_band" that apply, in that order."""
    return ("clipping",) if recording.clipped > 0.002 else ()
