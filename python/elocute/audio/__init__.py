"""Turn the audio that users bring into mono samples, and say what is wrong with it."""

from elocute.audio.loading import Audio, load
from elocute.audio.quality import quality_warnings
from elocute.audio.recording import MAX_SECONDS, Recording
from elocute.audio.sources import Excerpt

__all__ = ["MAX_SECONDS", "Audio", "Excerpt", "Recording", "load", "quality_warnings"]
