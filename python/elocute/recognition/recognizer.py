"""Speech recognition: what was said, out of a list, a grammar or a language model."""

import math
import os
from numbers import Integral, Real
from typing import Literal, NamedTuple

from elocute import _engine
from elocute.audio import Audio
from elocute.cancellation import limit
from elocute.errors import OptionError
from elocute.files import StrPath
from elocute.lexicon.extra import Extra
from elocute.models.acoustic import AcousticModel
from elocute.recognition import languages
from elocute.recognition.configured import Configured
from elocute.recognition.decoding import Decoding
from elocute.recognition.listener import Listener, check_search
from elocute.recognition.live import Live
from elocute.recognition.shortcut import BY_STRING, Shortcut
from elocute.recognition.speaker import Speaker
from elocute.recognition.streams import Stream
from elocute.recognition.word_lists import Words, as_word_list
from elocute.transcripts import Recognition

MAX_NBEST = 100
_LONG_LIST = 5_000  # words, past which the search must be sparing
_PRIOR_FRAMES, _WARP_FRAMES = 80.0, 50.0  # of speech, which the priors count as
_SILENCE_PENALTY, _NOISE_PENALTY = 10.0, 40.0
_LIST_PHONE_PENALTY = 8.0  # elsewhere, the language keeps rare long words in check


class _Defaults(NamedTuple):
    language_weight: float
    insertion_penalty: float
    beam: float
    max_active: int


_DEFAULTS = {
    "list": _Defaults(1, 0, 70, 600),
    "grammar": _Defaults(6.5, 7, 150, 2000),
    "words": _Defaults(6.5, 15, 100, 1500),
    "phones": _Defaults(2.5, 0, 40, 600),
    "lm": _Defaults(6.5, 7, 80, 1500),
}


class Recognizer(Configured):
    """Tells what was said. Load once and share between threads.

    It listens for one of `words`, for a sentence of a `grammar` file, or for anything, guided by an
    `lm` file. With none of them it transcribes English. `loop="words"` allows any number of `words`
    in a row, and `loop="phones"` gives phones. docs/recognition.md has the other options.

    >>> Recognizer(words=["yes", "no"]).recognize("take.webm", nbest=2).alternatives
    """

    def __init__(
        self,
        *,
        words: Words | None = None,
        grammar: StrPath | None = None,
        rule: str | None = None,
        lm: StrPath | None = None,
        loop: Literal["words", "phones"] | None = None,
        search: Literal["one-step", "three-step"] | None = None,
        selection: str | None = None,
        units: Literal["triphones", "phones", "mixed"] = "triphones",
        model: StrPath | None = None,
        dictionary: StrPath | None = None,
        lexicon: Extra | None = None,
        language_weight: float | None = None,
        insertion_penalty: float | None = None,
        beam: float | None = None,
        max_active: int | None = None,
    ) -> None:
        _check_paths(grammar=grammar, lm=lm, model=model, dictionary=dictionary)
        entries = None if words is None else as_word_list(words)
        task = _task(entries, grammar, lm, loop)
        if search is None:
            long_list = task == "list" and len(entries or ()) > _LONG_LIST
            search = "three-step" if long_list or selection else "one-step"
        _check_choices(task, rule, search, selection, units)
        self.listener = listener = Listener(model, dictionary, lexicon)
        acoustic = listener.model
        if entries:
            language = languages.word_list(listener, entries, loop is not None)
        elif grammar is not None:
            language = languages.grammar(listener, grammar, rule)
        elif loop:
            language = languages.phone_loop(listener)
        elif lexicon is None:
            language = languages.shared_ngrams(model, dictionary, lm)
        else:
            language = languages.ngrams(listener, lm)
        small = task == "lm" and len(language.words) <= _LONG_LIST
        given = _Defaults._make([language_weight, insertion_penalty, beam, max_active])
        tuning = _tuning("grammar" if small else task, given)
        if beam is None and acoustic.continuous:
            tuning = tuning._replace(beam=1.5 * tuning.beam)
        self.unknown_words = language.unknown
        self.decoding = Decoding(
            acoustic,
            language,
            [acoustic.hmms] * (units != "phones") + [acoustic.plain_hmms] * (units != "triphones"),
            _engine.LanguageOptions(
                *tuning[:2],
                _SILENCE_PENALTY,
                _NOISE_PENALTY,
                _LIST_PHONE_PENALTY * (task == "list"),
            ),
            *tuning[2:],
            closed=task in ("list", "grammar"),
            isolated=task == "list",
            shortcut=Shortcut(acoustic, language, selection or BY_STRING)
            if search == "three-step"
            else None,
        )
        self.normalisation = cautious_normalisation(acoustic)
        super().__init__(
            words=entries,
            grammar=grammar,
            rule=rule,
            lm=lm,
            loop=loop,
            search=search,
            selection=selection,
            units=units,
            model=model,
            dictionary=dictionary,
            lexicon=lexicon,
            **tuning._asdict(),
        )

    def recognize(
        self,
        audio: Audio,
        *,
        sample_rate: int | None = None,
        nbest: int = 1,
        speaker: Speaker | None = None,
        timeout: float | None = None,
    ) -> Recognition:
        """Recognise a path, bytes, a file object, or an array with its `sample_rate`.

        The result has up to `nbest` alternatives: fewer if the beam kept no more.
        """
        check_nbest(nbest)
        with limit(timeout):
            heard = self.listener.hear(audio, sample_rate, self.normalisation, speaker)
            decoded = self.decoding.decode(heard.observation, nbest)
        found = self.decoding.read(decoded) if decoded else ((), ())
        return Recognition(self.listener.model.name, heard.duration, heard.warnings, *found)

    def stream(
        self,
        sample_rate: int = 16000,
        *,
        nbest: int = 1,
        speaker: Speaker | None = None,
        pause: float = 0.8,
    ) -> Stream[Recognition]:
        """Start an utterance that comes in chunks. It has `ended` after `pause` silent seconds."""
        check_nbest(nbest)
        assumed = self.listener.assumptions(self.normalisation, speaker)
        return Stream(
            lambda audio: self.recognize(
                audio, sample_rate=sample_rate, nbest=nbest, speaker=speaker
            ),
            Live(self.decoding, assumed, sample_rate).follow,
            sample_rate,
            pause,
        )


def cautious_normalisation(model: AcousticModel) -> _engine.ObserveOptions:
    """A short recording's own mean would erase much of its sounds, and its own warp would bend
    them. So both are drawn towards the average recording's.
    """
    mean_frames = _PRIOR_FRAMES if model.prior_mean else 0
    return _engine.ObserveOptions(
        model.typical_speech, 1, model.prior_mean, mean_frames, _WARP_FRAMES
    )


def _check_paths(**paths: object) -> None:
    for name, path in paths.items():
        if not isinstance(path, str | os.PathLike | None):
            raise OptionError(f"{name} must be a path, not {type(path).__name__}")


def _task(words: object, grammar: object, lm: object, loop: str | None) -> str:
    given = {"list": words, "grammar": grammar, "lm": lm, "phones": loop == "phones" or None}
    tasks = [task for task, value in given.items() if value is not None]
    if len(tasks) > 1:
        raise OptionError("give only one of words, grammar, lm and loop='phones'")
    if loop not in (None, "words", "phones") or (loop == "words" and words is None):
        raise OptionError(f"loop must be 'phones', or 'words' with a list of words, not {loop!r}")
    return loop or (tasks[0] if tasks else "lm")


def _check_choices(
    task: str, rule: str | None, search: str, selection: str | None, units: str
) -> None:
    if search not in ("one-step", "three-step"):
        raise OptionError(f"search must be 'one-step' or 'three-step', not {search!r}")
    if units not in ("triphones", "phones", "mixed"):
        raise OptionError(f"units must be 'triphones', 'phones' or 'mixed', not {units!r}")
    if search == "three-step" and task != "list":
        raise OptionError("search='three-step' is for one word of a list: give words, and no loop")
    if selection is not None and search != "three-step":
        raise OptionError("selection applies only to search='three-step'")
    if rule is not None and task != "grammar":
        raise OptionError("rule applies only to a grammar")
    if not isinstance(rule, str | None):
        raise OptionError(f"rule must be the name of a rule, not {rule!r}")


def _tuning(task: str, given: _Defaults) -> _Defaults:
    chosen = {name: value for name, value in given._asdict().items() if value is not None}
    tuning = _DEFAULTS[task]._replace(**chosen)
    check_search(tuning.beam, tuning.max_active)
    numbers = all(isinstance(value, Real) and math.fabs(value) <= 1e4 for value in tuning[:2])
    if not (numbers and tuning.language_weight >= 1e-3):
        raise OptionError(
            "language_weight must be from 0.001 to 10,000, and insertion_penalty within ±10,000"
        )
    return tuning


def check_nbest(nbest: int) -> None:
    if not (isinstance(nbest, int | Integral) and 1 <= nbest <= MAX_NBEST):
        raise OptionError(f"nbest must be a whole number from 1 to {MAX_NBEST}, not {nbest!r}")
