"""Offline pronunciation scoring for language learners.

The decoder and NumPy load when one of their names is first used, so importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from elocute.errors import (
    AudioError,
    ElocuteError,
    ManifestError,
    ModelError,
    OptionError,
    TextError,
    TimeLimitError,
)
from elocute.results import (
    Alignment,
    Delivery,
    Insertion,
    Pause,
    Phone,
    Result,
    Scores,
    Stress,
    Word,
)
from elocute.transcripts import Alternative, Recognition, RecognizedWord

if TYPE_CHECKING:
    from elocute.batch import Failure
    from elocute.prosody.comparison import Comparison
    from elocute.prosody.tracks import formants, pitch
    from elocute.recognition.aligner import Aligner
    from elocute.recognition.features import mfcc
    from elocute.recognition.prompt import Prompt
    from elocute.recognition.recognizer import Recognizer
    from elocute.recognition.speaker import Speaker
    from elocute.recognition.streams import Stream
    from elocute.reports.exports import export
    from elocute.reports.html.report import Report
    from elocute.scoring.imitation import Reference, compare
    from elocute.scoring.scorer import Scorer
else:
    _HOMES = {
        "Aligner": "recognition.aligner",
        "Comparison": "prosody.comparison",
        "Failure": "batch",
        "Prompt": "recognition.prompt",
        "Reference": "scoring.imitation",
        "Scorer": "scoring.scorer",
        "compare": "scoring.imitation",
        "Report": "reports.html.report",
        "Recognizer": "recognition.recognizer",
        "Speaker": "recognition.speaker",
        "Stream": "recognition.streams",
        "export": "reports.exports",
        "formants": "prosody.tracks",
        "mfcc": "recognition.features",
        "pitch": "prosody.tracks",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'elocute' has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(f"elocute.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})


__all__ = [
    "Aligner",
    "Alignment",
    "Alternative",
    "AudioError",
    "Comparison",
    "Delivery",
    "ElocuteError",
    "Failure",
    "Insertion",
    "ManifestError",
    "ModelError",
    "OptionError",
    "Pause",
    "Phone",
    "Prompt",
    "Recognition",
    "RecognizedWord",
    "Recognizer",
    "Reference",
    "Report",
    "Result",
    "Scorer",
    "Scores",
    "Speaker",
    "Stream",
    "Stress",
    "TextError",
    "TimeLimitError",
    "Word",
    "compare",
    "export",
    "formants",
    "mfcc",
    "pitch",
]
