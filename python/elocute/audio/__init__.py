"""Turn the audio that users bring into mono samples, and say what is wrong with it."""

from elocute.audio.loading import Audio, load
from elocute.audio.quality import quality_warnings
from elocute.audio.recording import MAX_SECONDS, Recording

__all__ = ["MAX_SECONDS", "Audio", "Recording", "load", "quality_warnings"]
