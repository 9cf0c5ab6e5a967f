"""The decoders behind the routes."""

from collections.abc import Mapping
from typing import Any

from elocute.models.loading import load_model
from elocute.recognition.aligner import Aligner
from elocute.scoring.scorer import Scorer


class Decoders:
    """`options` are the model, the dictionary and the lexicon."""

    def __init__(self, options: Mapping[str, Any], scorer: Scorer | None) -> None:
        self.scorer = scorer or Scorer(**options)
        self.aligner = Aligner(**options)
        self.model_name = load_model(options["model"]).name
