"""Compare a learner's reading with a model reading, if both are of the text."""

from functools import cached_property

import numpy as np

from elocute.audio import Audio
from elocute.cancellation import limit
from elocute.errors import OptionError
from elocute.files import StrPath
from elocute.lexicon.extra import Extra
from elocute.models.loading import DEFAULT_MODEL
from elocute.prosody.comparison import Comparison
from elocute.prosody.imitation import ModelReading
from elocute.recognition.listener import Heard
from elocute.recognition.prompt import Prompt, as_prompt
from elocute.results import Status
from elocute.scoring.learned.method import LearnedMethod


class Reference(ModelReading):
    """A model reading, prepared once for many learners. Threads can share it, and it pickles.

    `model`, `dictionary` and `lexicon` are as for `Aligner`.

    >>> reference = Reference("teacher.wav", "The airport is so big.")
    >>> reference.compare("take.webm").intonation
    """

    def _status_of(self, heard: Heard) -> Status:
        """What `Scorer` would say. Only the default model can tell."""
        if self._listener.model.name != DEFAULT_MODEL:
            return "ok"
        method, model = self._method, self._listener.model
        seen = model.front_end.observe(heard.recording.samples, method.normalisation)
        script = self._prompt.built(method, method.plan)
        return method.examine(script, heard._replace(observation=seen)).status

    @cached_property
    def _method(self) -> LearnedMethod:
        return LearnedMethod(self._listener, None)


def compare(
    learner: Audio,
    reference: Audio | Reference,
    text: str | Prompt | None = None,
    *,
    sample_rate: int | None = None,
    model: StrPath | None = None,
    dictionary: StrPath | None = None,
    lexicon: Extra | None = None,
    timeout: float | None = None,
) -> Comparison:
    """Score how closely a learner imitates a reference in rhythm, intonation and timbre.

    `sample_rate` is that of whichever are arrays. A prepared `Reference` needs no text.

    >>> compare("take.webm", "teacher.wav", "The airport is so big.").rhythm
    """
    arrays = [isinstance(audio, np.ndarray) for audio in (learner, reference)]
    rates = [sample_rate if is_array or not any(arrays) else None for is_array in arrays]
    with limit(timeout):
        if isinstance(reference, Reference):
            if any(option is not None for option in (model, dictionary, lexicon)):
                raise OptionError("give model, dictionary and lexicon to the Reference itself")
            if text is not None and as_prompt(text, None).text != reference.text:
                raise OptionError(f"the reference was prepared for {reference.text[:60]!r}")
        elif text is None:
            raise OptionError("give the text that both recordings read")
        else:
            reference = Reference(
                reference,
                text,
                sample_rate=rates[1],
                model=model,
                dictionary=dictionary,
                lexicon=lexicon,
            )
        return reference.compare(learner, sample_rate=rates[0])
