"""Search a language for what was said in one recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from elocute import _engine
from elocute.errors import AudioError
from elocute.models.acoustic import AcousticModel
from elocute.recognition.confidence import Found, Yardstick, confidences, measures
from elocute.recognition.languages import Language
from elocute.recognition.shortcut import Shortcut
from elocute.transcripts import Alternative, RecognizedWord

MAX_ISOLATED_SECONDS = 60
_MARGIN = 12  # frames kept on each side of an isolated word, for sounds too weak to be detected
_WIDER_SEARCHES = (300.0, 5_000), (1500.0, 20_000)  # beam and max_active

_Outcome: TypeAlias = tuple[list[Found], list[tuple[list[int], float]]]


class Decoded(NamedTuple):
    """A search's outcome. Frames are counted from `first`."""

    found: Sequence[Found]
    hypotheses: Sequence[tuple[list[int], float]]
    yardstick: Yardstick
    first: int = 0


@dataclass(frozen=True)
class Decoding:
    """A language and how to search it. Threads can share it.

    A `closed` language allows only whole sentences, and an `isolated` one only a single word.
    """

    model: AcousticModel
    language: Language
    units: Sequence[_engine.HmmSet]  # each is searched, and the likelier result wins
    weights: _engine.LanguageOptions
    beam: float
    max_active: int
    closed: bool
    isolated: bool
    shortcut: Shortcut | None

    def scorer(self, features: _engine.Frames) -> _engine.BackgroundScorer:
        mixtures = _engine.MixtureScorer(self.model.mixtures, features)
        return _engine.BackgroundScorer(mixtures, self.model.plain_hmms)

    def begin(self) -> _engine.Decoder:
        """A search for frames that are still to come."""
        search = _engine.SearchOptions(self.beam, self.max_active)
        return _engine.Decoder(self.units[0], self.language.compiled, self.weights, search)

    def decode(self, observation: _engine.Observation, nbest: int) -> Decoded | None:
        """None if the recording holds no speech."""
        features, speech, first = observation.features, observation.speech, 0
        if speech.max() < 0.5:
            return None
        if self.isolated:
            first, last = self._around(np.flatnonzero(speech)[[0, -1]].tolist())
            features, speech = _engine.Frames(features.array[:, first:last]), speech[first:last]
        mixtures = self.model.mixtures
        outcome: _Outcome = [], []
        if self.shortcut:  # choosing the short list needs only a rough look
            rough = _engine.HalfRateScorer(mixtures, features)
            scorer = _engine.BackgroundScorer(rough, self.model.plain_hmms)
            shortlist = self.shortcut.shortlist(scorer, 2 * nbest)
            outcome = self._search(shortlist, _engine.MixtureScorer(mixtures, features), nbest)
        if not outcome[0]:
            scorer = self.scorer(features)
            outcome = self._search(self.language.compiled, scorer, nbest)
        return Decoded(*outcome, Yardstick.of(scorer.best.array, speech), first)

    def read(self, decoded: Decoded) -> tuple[tuple[RecognizedWord, ...], tuple[Alternative, ...]]:
        """The words and the alternatives, as callers get them."""
        found, hypotheses, yardstick, first = decoded
        names, seconds = self.language.words, self.model.seconds
        sure = confidences(measures(found, yardstick), self.closed)
        words = tuple(
            RecognizedWord(names[word], seconds(first + start), seconds(first + end), confidence)
            for (word, start, end, _, _), confidence in zip(found, sure, strict=True)
        )
        return words, tuple(
            Alternative(" ".join([names[label] for label in labels]), round(score, 2))
            for labels, score in hypotheses
        )

    def _around(self, spoken: list[int]) -> tuple[int, int]:
        if self.model.seconds(spoken[1] - spoken[0]) > MAX_ISOLATED_SECONDS:
            raise AudioError(
                f"the speech lasts over {MAX_ISOLATED_SECONDS} seconds, the limit for one word or "
                "phrase of a list; for many in a row, pass loop='words'"
            )
        return max(spoken[0] - _MARGIN, 0), spoken[1] + _MARGIN

    def _search(
        self, language: _engine.Language, scorer: _engine.StateScorer, nbest: int
    ) -> _Outcome:
        outcomes = [self._search_with(hmms, language, scorer, nbest) for hmms in self.units]
        found, _ = max(outcomes, key=lambda outcome: [score for _, score in outcome[1][:1]])
        distinct: dict[tuple[int, ...], tuple[list[int], float]] = {}
        for hypothesis in sorted((h for _, some in outcomes for h in some), key=lambda h: -h[1]):
            distinct.setdefault(tuple(hypothesis[0]), hypothesis)
        return found, list(distinct.values())[:nbest]

    def _search_with(
        self,
        hmms: _engine.HmmSet,
        language: _engine.Language,
        scorer: _engine.StateScorer,
        nbest: int,
    ) -> _Outcome:
        """The beam widens until it keeps a whole sentence, if the language needs one."""
        wider = [(max(b, self.beam), max(m, self.max_active)) for b, m in _WIDER_SEARCHES]
        for beam, max_active in dict.fromkeys([(self.beam, self.max_active), *wider]):
            search = _engine.SearchOptions(beam, max_active, nbest)
            decoder = _engine.Decoder(hmms, language, self.weights, search, scorer.frames)
            decoder.advance(scorer, 0, scorer.frames)
            found, hypotheses, complete = decoder.transcript()
            if complete or not self.closed:
                return list(map(Found._make, found)), hypotheses
        return [], []
