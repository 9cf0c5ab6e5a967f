"""The default method: follow the reader, measure each sound, and predict the experts' ratings."""

from typing import NamedTuple

import numpy as np

from elocute import _engine
from elocute.files import StrPath
from elocute.recognition.listener import Heard, Listener, Mark, Verdict
from elocute.recognition.prompt import Prompt
from elocute.results import Insertion, Scores, Status, Word
from elocute.scoring.learned import weights
from elocute.scoring.learned.diagnosis import mark_phones
from elocute.scoring.learned.ear import Ear, Hearing, shipped_frame_model
from elocute.scoring.learned.evidence import Evidence, Floats, gather
from elocute.scoring.learned.fusion import Fusion
from elocute.scoring.learned.miscues import Script, Trail
from elocute.scoring.learned.rater import ByLevel, Rater
from elocute.scoring.method import Judgement, level_of

PASS_MARK = 77  # a word under this is mispronounced, as are 2.5% of native readers' words
OFF_SCRIPT = 0.25  # probability
_FEWEST_SPEECH_FRAMES = 8
_SHORTEST_INSERTION = 15  # frames; anything shorter is a click or the tail of a word


class Examination(NamedTuple):
    """There is evidence, with the fusion's ratings of it, only if the status allows scores."""

    status: Status
    trail: Trail
    evidence: Evidence | None
    fused: ByLevel


class Graded(NamedTuple):
    """The scores of what was said, from 0 to 100, before omissions count."""

    words: list[int]
    marks: list[Mark] | None  # per phone
    overall: int
    accuracy: int
    fluency: int | None = None
    prosody: int | None = None


class LearnedMethod:
    """See `scoring.method.Method`."""

    def __init__(self, listener: Listener, calibration: StrPath | None) -> None:
        self._listener = listener
        self._ear = Ear(listener, shipped_frame_model())
        self._fusion = weights.load(calibration, "learned", Fusion)
        self.rater: Rater = self._fusion
        self.normalisation: _engine.ObserveOptions = self._ear.normalisation

    def plan(self, prompt: Prompt) -> Script:
        return self._ear.plan(prompt)

    def examine(self, script: Script, heard: Heard) -> Examination:
        """Follow the reader, and weigh the evidence if it was this prompt that was read."""
        hearing = self._ear.listen(script, heard.observation)
        trail = hearing.trail
        if not self._has_speech(hearing):
            return Examination("no_speech", trail, None, {})
        if trail.takes:
            evidence = gather(self._listener.model, script, hearing)
            fused = self._fusion.rate(evidence)
            if fused["sentence"][-1, 0] <= OFF_SCRIPT:
                stopped_early = len(script.tokens) - trail.takes[-1].word > 2
                partial = stopped_early or len(trail.takes) < 0.75 * len(script.tokens)
                return Examination("partial" if partial else "ok", trail, evidence, fused)
        return Examination("off_script", trail, None, {})

    def judge(self, plan: Script, heard: Heard) -> Judgement:
        status, trail, evidence, fused = self.examine(plan, heard)
        if evidence is None:
            return Judgement(status, None, None, self._words(plan, {}))
        graded = self.grade(evidence, fused)
        completeness = len(trail.takes) / len(plan.tokens)
        scores = Scores(
            round(graded.overall * completeness),
            graded.accuracy,
            graded.fluency,
            graded.prosody,
            round(100 * completeness),
        )
        return Judgement(
            status,
            scores,
            level_of(scores.overall),
            self._words(plan, self._said(plan, trail, graded, evidence)),
            self._insertions(plan, trail),
        )

    def grade(self, evidence: Evidence, fused: ByLevel) -> Graded:
        words = percentages(fused["word"])
        marks = mark_phones(
            self._listener.model,
            evidence,
            percentages(fused["phone"]),
            [w < PASS_MARK for w in words],
        )
        return Graded(words, marks, *percentages(fused["sentence"][:-1]))

    def _has_speech(self, hearing: Hearing) -> bool:
        """Both the energy and the network must say so, for the length of a short vowel."""
        model = self._listener.model
        silence = hearing.log_posteriors.array[model.silence * model.states :][: model.states]
        speech = (np.exp(silence).sum(axis=0) < 0.1) & (hearing.observation.speech > 0.5)
        return int(np.count_nonzero(speech)) >= _FEWEST_SPEECH_FRAMES

    def _said(
        self, script: Script, trail: Trail, graded: Graded, evidence: Evidence
    ) -> dict[int, Word]:
        said = {}
        for take, score, first in zip(
            trail.takes, graded.words, evidence.word_starts.tolist(), strict=True
        ):
            marks = graded.marks and graded.marks[first : first + len(take.segments)]
            verdict = Verdict(
                "correct" if score >= PASS_MARK else "mispronounced", score, level_of(score)
            )
            said[take.word] = self._listener.word(script.tokens[take.word], take, marks, verdict)
        return said

    def _words(self, script: Script, said: dict[int, Word]) -> tuple[Word, ...]:
        return tuple(
            said.get(i) or self._listener.omitted_word(token, script.readings[i][0])
            for i, token in enumerate(script.tokens)
        )

    def _insertions(self, script: Script, trail: Trail) -> tuple[Insertion, ...]:
        seconds = self._listener.model.seconds
        found = [
            Insertion(
                "repetition", script.tokens[take.word].text, seconds(take.start), seconds(take.end)
            )
            for take in trail.repeated
        ]
        found += [
            Insertion("insertion", None, seconds(segment.start), seconds(segment.end))
            for segment in trail.inserted
            if segment.end - segment.start >= _SHORTEST_INSERTION
        ]
        return tuple(sorted(found, key=lambda insertion: insertion.start))


def percentages(ratings: Floats) -> list[int]:
    return [round(100 * rating) for rating in ratings.ravel().tolist()]
