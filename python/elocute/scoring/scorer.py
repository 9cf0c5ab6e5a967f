"""The entry point for scoring a reading."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from elocute.audio import Audio
from elocute.cancellation import limit
from elocute.errors import OptionError
from elocute.files import StrPath
from elocute.lexicon.extra import Extra
from elocute.models.loading import DEFAULT_MODEL
from elocute.prosody.analyst import Analyst
from elocute.recognition.configured import Configured
from elocute.recognition.listener import Listener
from elocute.recognition.prompt import Phones, Prompt, as_prompt
from elocute.recognition.speaker import Speaker
from elocute.recognition.streams import Stream
from elocute.results import Result
from elocute.scoring.live import LiveScore
from elocute.scoring.method import Method

if TYPE_CHECKING:
    from elocute.batch import Failure, Progress

MethodName: TypeAlias = Literal["learned", "posterior", "nbest"]


class Scorer(Configured):
    """Tells how well a text was read. Load once and share between threads.

    `method` is "learned" (the default), "posterior" or "nbest". Only "nbest" works with another
    `model`, and is then the default. `lexicon` adds pronunciations, and `calibration` is a file
    from `elocute calibrate`, as `prominence` is from `elocute prominence`. The options from
    `native_language` on are for "nbest".

    >>> result = Scorer().score("take.webm", "The airport is so big.")
    >>> result.scores.overall, result.words[1].phones[0].heard
    """

    def __init__(
        self,
        method: MethodName | None = None,
        *,
        model: StrPath | None = None,
        dictionary: StrPath | None = None,
        lexicon: Extra | None = None,
        calibration: StrPath | None = None,
        prominence: StrPath | None = None,
        native_language: str | None = None,
        native_model: StrPath | None = None,
        variants: str | Collection[str] | None = None,
        fusion: str | None = None,
        sentence_rule: str | None = None,
    ) -> None:
        self._listener = Listener(model, dictionary, lexicon)
        is_default = self._listener.model.name == DEFAULT_MODEL
        self.method: MethodName = method or ("learned" if is_default else "nbest")
        rules = {
            "native_language": native_language,
            "native_model": native_model,
            "variants": variants,
            "fusion": fusion,
            "sentence_rule": sentence_rule,
        }
        self._method = _build(self.method, self._listener, calibration, rules)
        self._analyst = Analyst(self._listener, prominence)
        self._warnings = () if is_default or calibration else ("uncalibrated",)
        super().__init__(
            method=self.method,
            model=model,
            dictionary=dictionary,
            lexicon=lexicon,
            calibration=calibration,
            prominence=prominence,
            **rules,
        )

    def prepare(self, text: str | Prompt, *, phones: Phones | None = None) -> Prompt:
        """Do the text work once, for a prompt that many will read."""
        prompt = as_prompt(text, phones)
        prompt.built(self, self._method.plan)
        return prompt

    def score(
        self,
        audio: Audio,
        text: str | Prompt,
        *,
        sample_rate: int | None = None,
        phones: Phones | None = None,
        speaker: Speaker | None = None,
        timeout: float | None = None,
    ) -> Result:
        """Score a path, bytes, a file object, or an array with its `sample_rate`.

        `phones` gives each word the only pronunciation to accept, or None to look it up.
        """
        with limit(timeout):
            prompt = as_prompt(text, phones)
            plan = prompt.built(self, self._method.plan)
            heard = self._listener.hear(audio, sample_rate, self._method.normalisation, speaker)
            judgement = self._method.judge(plan, heard)
            words, delivery = judgement.words, None
            if judgement.scores:
                words, delivery = self._analyst.describe(
                    heard.recording, prompt.tokens, words, judgement.insertions
                )
        return Result(
            self._listener.model.name,
            self.method,
            judgement.status,
            judgement.scores,
            judgement.level,
            heard.duration,
            heard.warnings + self._warnings,
            words,
            judgement.insertions,
            delivery,
        )

    async def score_async(
        self,
        audio: Audio,
        text: str | Prompt,
        *,
        sample_rate: int | None = None,
        phones: Phones | None = None,
        speaker: Speaker | None = None,
        timeout: float | None = None,
    ) -> Result:
        """`score` on a thread of the loop's default executor. Cancelling it stops the work."""
        import asyncio

        stop = threading.Event()
        # The limit travels to the thread with the context, so time spent queuing counts too.
        with limit(timeout, stop):
            try:
                return await asyncio.to_thread(
                    self.score, audio, text, sample_rate=sample_rate, phones=phones, speaker=speaker
                )
            finally:
                stop.set()

    def stream(
        self,
        text: str | Prompt,
        sample_rate: int = 16000,
        *,
        phones: Phones | None = None,
        speaker: Speaker | None = None,
        pause: float = 1.5,
    ) -> Stream[Result]:
        """Start a reading that comes in chunks. It has `ended` after `pause` silent seconds."""
        prompt = self.prepare(text, phones=phones)
        score = partial(self.score, sample_rate=sample_rate)
        self._listener.assumptions(self._method.normalisation, speaker)  # refuses a wrong one now
        words = self._listener.all_words(prompt.tokens, prompt.readings(self._listener.lexicon), {})
        unheard = Result(
            self._listener.model.name, self.method, "no_speech", None, None, 0, (), words
        )
        live = LiveScore(score, prompt, speaker, unheard, sample_rate)
        return Stream(partial(score, text=prompt, speaker=speaker), live.follow, sample_rate, pause)

    def score_many(
        self,
        pairs: Iterable[tuple[Audio, str | Prompt]],
        executor: Executor | None = None,
        *,
        sample_rate: int | None = None,
        output: StrPath | None = None,
        progress: "Callable[[Progress], object] | None" = None,
    ) -> "Iterator[Result | Failure]":
        """Yield a result for each pair of audio and text, in order, or a `Failure` for a bad one.

        The default executor has a thread per core. With `output`, results are also written there as
        JSON Lines, and a later call takes up where this one stopped.
        """
        from elocute import batch

        settings = f"{self.fingerprint()} {sample_rate}"
        return batch.run(
            partial(self.score, sample_rate=sample_rate),
            batch.numbered(pairs),
            executor=executor,
            output=None if output is None else batch.Output(output, Result.from_dict, settings),
            progress=progress,
        )


def _build(
    name: str, listener: Listener, calibration: StrPath | None, rules: dict[str, Any]
) -> Method[Any]:
    given = {option: value for option, value in rules.items() if value is not None}
    if name == "nbest":
        from elocute.scoring.nbest import NBestMethod

        return NBestMethod(listener, calibration, **given)
    if name not in ("learned", "posterior"):
        raise OptionError(f"method must be 'learned', 'posterior' or 'nbest', not {name!r}")
    if given:
        raise OptionError(f"{next(iter(given))} applies only to method='nbest'")
    if listener.model.name != DEFAULT_MODEL:
        raise OptionError(f"method={name!r} is trained for the default model; use method='nbest'")
    from elocute.scoring.learned import METHODS

    return METHODS[name](listener, calibration)
