"""Forced alignment: when each word and phone of a known text was said."""

from elocute import _engine
from elocute.audio import Audio
from elocute.cancellation import limit
from elocute.files import StrPath
from elocute.lexicon.extra import Extra
from elocute.recognition.configured import Configured
from elocute.recognition.graphs import SearchGraph, sentence_graph
from elocute.recognition.listener import BEAM, MAX_ACTIVE, Listener, check_search
from elocute.recognition.prompt import Phones, Prompt, as_prompt
from elocute.recognition.speaker import Speaker
from elocute.results import Alignment


class Aligner(Configured):
    """Load once and share between threads. Every word is taken to have been said, in order.

    `model` is a Sphinx model folder and `dictionary` a file; both default to English. `lexicon`
    adds pronunciations. `beam` (natural log) and `max_active` (HMMs) bound the search.
    """

    def __init__(
        self,
        *,
        model: StrPath | None = None,
        dictionary: StrPath | None = None,
        lexicon: Extra | None = None,
        beam: float = BEAM,
        max_active: int = MAX_ACTIVE,
    ) -> None:
        check_search(beam, max_active)
        self._listener = Listener(model, dictionary, lexicon)
        self._search = _engine.SearchOptions(beam, max_active)
        super().__init__(
            model=model, dictionary=dictionary, lexicon=lexicon, beam=beam, max_active=max_active
        )

    def prepare(self, text: str | Prompt, *, phones: Phones | None = None) -> Prompt:
        """Do the text work once, for a prompt that many will read."""
        prompt = as_prompt(text, phones)
        prompt.built(self, self._graph)
        return prompt

    def align(
        self,
        audio: Audio,
        text: str | Prompt,
        *,
        sample_rate: int | None = None,
        phones: Phones | None = None,
        speaker: Speaker | None = None,
        timeout: float | None = None,
    ) -> Alignment:
        """Give each word and phone its start and end, in seconds. An array needs `sample_rate`."""
        listener = self._listener
        with limit(timeout):
            prompt = as_prompt(text, phones)
            graph = prompt.built(self, self._graph)
            heard = listener.hear(audio, sample_rate, speaker=speaker)
            words = tuple(
                map(listener.word, prompt.tokens, listener.force(graph, heard, self._search))
            )
        return Alignment(listener.model.name, heard.duration, heard.warnings, words)

    def _graph(self, prompt: Prompt) -> SearchGraph:
        return sentence_graph(self._listener.model, prompt.readings(self._listener.lexicon))
