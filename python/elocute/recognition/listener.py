"""What every decoder shares: a model, a lexicon, and the way from audio to timed words."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from numbers import Integral, Real
from typing import NamedTuple, TypeAlias

from elocute import _engine
from elocute.audio import Audio, Recording, load, quality_warnings
from elocute.cancellation import checkpoint
from elocute.errors import AudioError, OptionError
from elocute.files import StrPath
from elocute.lexicon import Lexicon, Reading
from elocute.lexicon.extra import Extra
from elocute.lexicon.ipa import ARPABET, to_ipa
from elocute.models.loading import load_dictionary, load_model
from elocute.recognition.graphs import SearchGraph, Take
from elocute.recognition.speaker import Speaker
from elocute.results import Phone, Seconds, Word, WordStatus, maker
from elocute.text import Token
from elocute.text.characters import normalize

_ENGLISH_ONLY = {"AE", "AH", "ER", "IY"}  # ARPAbet vowels, by which an English model is known
_REMEMBERED_FRAMES = 2048  # whose times are looked up, which is quicker than working them out

BEAM, MAX_ACTIVE = 400.0, 1000
_SEARCH = _engine.SearchOptions(BEAM, MAX_ACTIVE)
_phone, _word = maker(Phone), maker(Word)

# A scoring method's verdict on one phone: its score, and the number in the model of the phone that
# was heard, or None if it was left out.
Mark: TypeAlias = tuple[int, int | None]


def check_search(beam: float, max_active: int) -> None:
    """Refuse bounds that no search can have."""
    usable = isinstance(beam, float | Real) and isinstance(max_active, int | Integral)
    if not (usable and beam >= 0 and 0 < max_active < 2**31):
        raise OptionError("beam must not be negative, and max_active must be a positive integer")


class Heard(NamedTuple):
    """One recording, ready for the search."""

    observation: _engine.Observation
    duration: Seconds
    warnings: tuple[str, ...]
    recording: Recording


class Verdict(NamedTuple):
    """A scoring method's verdict on one word."""

    status: WordStatus | None = None
    score: int | None = None
    level: int | None = None


NO_VERDICT = Verdict()


class Listener:
    """Immutable, so threads can share it."""

    def __init__(
        self,
        model: StrPath | None = None,
        dictionary: StrPath | None = None,
        lexicon: Extra | None = None,
    ) -> None:
        self.model = load_model(model)
        phones = self.model.speech_phones
        english = _ENGLISH_ONLY.issubset(phones)
        self.lexicon = Lexicon(load_dictionary(dictionary, model), phones, lexicon, english)
        self.normalisation = _engine.ObserveOptions(self.model.typical_speech)
        arpabet = english or ARPABET.issuperset(phones)  # SAMPA's "S" is not ARPAbet's
        self._names = [(phone, to_ipa(phone) if arpabet else phone) for phone in self.model.phones]
        self._seconds = lru_cache(_REMEMBERED_FRAMES)(self.model.seconds)

    def hear(
        self,
        audio: Audio,
        sample_rate: int | None,
        normalisation: _engine.ObserveOptions | None = None,
        speaker: Speaker | None = None,
    ) -> Heard:
        """Load the audio, and normalise it for level, channel and vocal tract length."""
        assumed = self.assumptions(normalisation or self.normalisation, speaker)
        recording = load(audio, sample_rate, self.model.settings.sample_rate)
        checkpoint()
        observation = self.model.front_end.observe(recording.samples, assumed)
        if speaker is not None:
            speaker.remember(self.model, assumed, observation)
        warnings = quality_warnings(recording)
        return Heard(observation, round(recording.duration, 4), warnings, recording)

    def assumptions(
        self, default: _engine.ObserveOptions, speaker: Speaker | None
    ) -> _engine.ObserveOptions:
        """What is known of a voice before its next recording is heard."""
        if speaker is None:
            return default
        if not isinstance(speaker, Speaker):
            raise OptionError(f"speaker must be an elocute.Speaker, not {speaker!r}")
        return speaker.normalisation(self.model, default)

    def force(
        self, graph: SearchGraph, heard: Heard, options: _engine.SearchOptions = _SEARCH
    ) -> list[Take]:
        """Align a sentence graph with the mixtures alone: one take per word."""
        scorer = _engine.MixtureScorer(self.model.mixtures, heard.observation.features)
        if path := graph.best_path(scorer, options):
            return graph.takes(path)
        shortest = self.model.seconds(graph.graph.fewest_frames)
        raise AudioError(
            f"the recording lasts {heard.duration:.2f} s, "
            f"but the text takes at least {shortest:.2f} s to say"
        )

    def word(
        self,
        token: Token,
        take: Take,
        marks: Sequence[Mark] | None = None,
        verdict: Verdict = NO_VERDICT,
    ) -> Word:
        """The record of a word that was said, with a mark per segment if its phones were judged."""
        names, seconds, phones = self._names, self._seconds, []
        for i, (_, _, number, start, end, _) in enumerate(take.segments):
            score, heard = marks[i] if marks else (None, None)
            if heard is not None:
                phone = _phone(*names[number], seconds(start), seconds(end), score, *names[heard])
            elif score is None:
                phone = _phone(*names[number], seconds(start), seconds(end))
            else:
                phone = _phone(*names[number], None, None, 0)
            phones.append(phone)
        spoken, guessed = _how_read(token, take.reading)
        began, ended = seconds(take.start), seconds(take.end)
        return _word(token.text, token.span, began, ended, tuple(phones), spoken, guessed, *verdict)

    def all_words(
        self,
        tokens: Sequence[Token],
        readings: Sequence[Sequence[Reading]],
        said: Mapping[int, Word],
    ) -> tuple[Word, ...]:
        """One record per token: from `said`, by its number, or else as omitted."""
        return tuple(
            said.get(i) or self._omitted_word(token, readings[i][0])
            for i, token in enumerate(tokens)
        )

    def _omitted_word(self, token: Token, reading: Reading) -> Word:
        """The record of a word that was not said: no times, and a score of 0."""
        index = self.model.phone_index
        phones = tuple(
            _phone(*self._names[index[phone]], None, None, 0)
            for part in reading
            for phone in part.pronunciations[0]
        )
        return _word(
            token.text, token.span, None, None, phones, *_how_read(token, reading), "omitted", 0, 1
        )


def _how_read(token: Token, reading: Reading) -> tuple[str | None, bool]:
    """The words said, if they are not just what is written, and whether any was guessed."""
    spoken, _, guessed = reading[0]
    for part in reading[1:]:
        spoken, guessed = f"{spoken} {part.text}", guessed or part.guessed
    written = token.text.lower()
    same = spoken == written or spoken == normalize(written).replace("-", " ")
    return None if same else spoken, guessed
