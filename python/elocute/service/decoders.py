"""The decoders behind the routes."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from elocute.models.loading import load_model
from elocute.prosody.comparison import Comparison
from elocute.recognition.aligner import Aligner
from elocute.recognition.recognizer import Recognizer
from elocute.scoring.imitation import compare
from elocute.scoring.scorer import Scorer


class Decoders:
    """`options` are the model, the dictionary and the lexicon."""

    def __init__(
        self, options: Mapping[str, Any], scorer: Scorer | None, recognizer: Recognizer | None
    ) -> None:
        self.scorer = scorer or Scorer(**options)
        self.aligner = Aligner(**options)
        self.compare: Callable[[bytes, bytes, str], Comparison] = partial(compare, **options)
        self.model_name = load_model(options["model"]).name
        self._options, self._recognizer, self._loading = options, recognizer, threading.Lock()

    def recognizer(self) -> Recognizer:
        """Loaded on first use, since its language model would double a scoring server's memory."""
        with self._loading:
            self._recognizer = self._recognizer or Recognizer(**self._options)
            return self._recognizer
