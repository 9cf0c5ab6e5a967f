"""Compare a learner's reading with a model reading of the same text."""

from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.audio import Audio
from elocute.cancellation import limit
from elocute.errors import AudioError
from elocute.files import StrPath
from elocute.lexicon import Reading
from elocute.lexicon.extra import Extra
from elocute.models import store
from elocute.prosody import likeness, timbre
from elocute.prosody.comparison import Comparison, Details, Rendition
from elocute.prosody.likeness import FEWEST
from elocute.prosody.matching import Template, matched
from elocute.prosody.syllables import Floats, Syllables
from elocute.prosody.tracks import at_rate, pitch_of
from elocute.recognition.configured import Configured
from elocute.recognition.graphs import SearchGraph, Take, sentence_graph
from elocute.recognition.listener import Heard, Listener
from elocute.recognition.prompt import Prompt, as_prompt
from elocute.recognition.speech import has_speech
from elocute.results import Status, Word

KIND, FILE = "imitation", "imitation.npz"
SCORES = "rhythm", "word_rhythm", "intonation", "timbre", "formant_timbre"
_FEWEST_FRAMES = 20  # of voiced speech, to judge a voice by


class Analysis(NamedTuple):
    """One reading, measured. Where it has no words, `problem` says why."""

    rendition: Rendition
    syllables: Syllables
    formants: Floats
    voice: NDArray[np.float32] | None
    problem: str | None


class Measures(NamedTuple):
    """By the name of a score, what it is made from or why there is none."""

    values: dict[str, float]
    reasons: dict[str, str]
    details: dict[str, Any]


class ModelReading(Configured):
    """A reading, measured, for others to be compared with. It is taken to be of the text."""

    def __init__(
        self,
        audio: Audio,
        text: str | Prompt,
        *,
        sample_rate: int | None = None,
        model: StrPath | None = None,
        dictionary: StrPath | None = None,
        lexicon: Extra | None = None,
        timeout: float | None = None,
    ) -> None:
        with limit(timeout):
            listener = self._listener = Listener(model, dictionary, lexicon)
            prompt = self._prompt = as_prompt(text, None)
            graph = sentence_graph(listener.model, prompt.readings(listener.lexicon))
            try:
                heard = listener.hear(audio, sample_rate)
                takes = self._align(graph, heard)
            except AudioError as error:
                raise AudioError(f"the reference: {error}") from error
            self._status = self._status_of(heard)
            self._samples = heard.recording.samples.copy()
            self._template = self._template_of(heard, takes)
            self._own = _analyse(heard, tuple(self._template.words))
            # The learner is held to the reference's pronunciations, so phones pair off one to one.
            self._graph = sentence_graph(listener.model, [self._as_said(take) for take in takes])
            voice = self._own.voice
            self._voice = None if voice is None else timbre.VoiceModel(shipped()[0], voice)
        super().__init__(model=model, dictionary=dictionary, lexicon=lexicon)

    def __reduce__(self) -> tuple[Any, ...]:
        rate = self._listener.model.settings.sample_rate
        return partial(type(self), sample_rate=rate, **self._options), (self._samples, self._prompt)

    @property
    def text(self) -> str:
        return self._prompt.text

    def compare(
        self, learner: Audio, *, sample_rate: int | None = None, timeout: float | None = None
    ) -> Comparison:
        """Score how closely this recording follows the reference. An array needs `sample_rate`."""
        with limit(timeout):
            rendition, (values, reasons, details) = self.measure(learner, sample_rate)
        curves = shipped()[1]
        scores = {name: round(np.interp(values[name], *curves[name])) for name in values}
        rhythm, word_rhythm, intonation, voice, formant_timbre = map(scores.get, SCORES)
        return Comparison(
            self._listener.model.name,
            self.text,
            rhythm,
            intonation,
            voice,
            Details(word_rhythm, formant_timbre, reasons=reasons, **details),
            rendition,
            self._own.rendition,
        )

    def measure(self, learner: Audio, sample_rate: int | None) -> tuple[Rendition, Measures]:
        """All of `compare` but the trained curves that turn measures into scores."""
        try:
            heard = self._listener.hear(learner, sample_rate)
        except AudioError as error:
            raise AudioError(f"the learner's recording: {error}") from error
        status = self._status_of(heard)
        try:
            takes = self._align(self._graph, heard)
            for whose, own in ("reference", self._status), ("learner's recording", status):
                if own != "ok":
                    raise AudioError(f"{_MISREADINGS[own]} in the {whose}")
        except AudioError as error:
            theirs = _analyse(heard, (), str(error))
        else:
            theirs = _analyse(heard, matched(self._template, self._template_of(heard, takes)))
        found = Measures({}, {}, {})
        if self._voice and theirs.voice is not None and "no_speech" not in (status, self._status):
            ratio = found.values["timbre"] = self._voice.likelihood_ratio(theirs.voice)
            found.details["likelihood_ratio"] = round(ratio, 3)
        if not theirs.problem:
            _set_side_by_side(self._own, theirs, found)
        for name in SCORES:
            if name not in found.values:
                found.reasons[name] = theirs.problem or _REASONS[name]
        return theirs.rendition, found

    def _status_of(self, heard: Heard) -> Status:
        return "ok"

    def _align(self, graph: SearchGraph, heard: Heard) -> list[Take]:
        if not has_speech(heard.observation):
            raise AudioError("nobody speaks in the recording")
        return self._listener.force(graph, heard)

    def _template_of(self, heard: Heard, takes: list[Take]) -> Template:
        words = list(map(self._listener.word, self._prompt.tokens, takes))
        return Template.of(words, heard.observation, self._listener.model.seconds(1))

    def _as_said(self, take: Take) -> tuple[Reading]:
        parts: list[list[str]] = []
        for segment in take.segments:
            if segment.position == 0:
                parts.append([])
            parts[-1].append(self._listener.model.phones[segment.phone])
        said = zip(take.reading, parts, strict=True)
        return (tuple(part._replace(pronunciations=(tuple(phones),)) for part, phones in said),)


_MISREADINGS = {
    "no_speech": "nobody speaks",
    "off_script": "something other than the text is said",
    "partial": "part of the text is left out",
}
_FEW_VOWELS = f"fewer than {FEWEST} vowels are voiced in both readings"
_REASONS = {
    "rhythm": f"the text has fewer than {FEWEST} phones",
    "word_rhythm": f"the text has fewer than {FEWEST} words",
    "intonation": _FEW_VOWELS,
    "timbre": f"a reading has less than {_FEWEST_FRAMES / 100} s of voiced speech",
    "formant_timbre": _FEW_VOWELS,
}


def _analyse(heard: Heard, words: tuple[Word, ...], problem: str | None = None) -> Analysis:
    samples, track = at_rate(heard.recording), pitch_of(heard.recording)
    syllables = Syllables(words, track)
    median = syllables.median_hz and round(syllables.median_hz, 1)
    curve = tuple(track.hz.astype(float).round(1).tolist())
    voice = timbre.voice_features(samples)
    enough = min(np.count_nonzero(track.hz), voice.shape[1]) >= _FEWEST_FRAMES
    return Analysis(
        Rendition(heard.duration, heard.warnings, words, median, curve),
        syllables,
        timbre.vowel_formants(samples, syllables),
        voice if enough else None,
        problem,
    )


def _set_side_by_side(reference: Analysis, learner: Analysis, found: Measures) -> None:
    """Add the measures that need both readings' phones."""
    values, _, details = found
    words = reference.rendition.words
    time = likeness.timing(words, learner.rendition.words)
    tune = likeness.melody(reference.syllables, learner.syllables)
    for score, fit, points, count in (
        ("rhythm", "phone_fit", time.phones, len(time.phones.learner)),
        ("word_rhythm", "word_fit", time.words, len(words)),
        ("intonation", "pitch_fit", tune.thirds, tune.vowels),
    ):
        if count >= FEWEST:
            values[score], details[fit] = points.concordance(), points.fit()
    distance = timbre.formant_distance(reference.formants, learner.formants, FEWEST)
    if distance is not None:
        values["formant_timbre"], details["formant_distance"] = distance, round(distance, 2)
    theirs, own = reference.syllables.median_hz, learner.syllables.median_hz
    if theirs and own:
        details["key"] = round(12 * float(np.log2(own / theirs)), 1)
    details["tempo"] = round(time.tempo, 2)
    details["differences"] = likeness.differences(words, time, tune)


@cache
def shipped() -> tuple[timbre.Mixture, dict[str, Floats]]:
    """The background mixture, and per score the [2, knots] curve from its measure to it."""
    arrays = store.load(store.SHIPPED / FILE, KIND).arrays
    return timbre.Mixture(*(arrays[name] for name in timbre.Mixture._fields)), arrays
