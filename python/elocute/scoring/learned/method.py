"""The default method: follow the reader, measure each sound, and predict the experts' ratings."""

from typing import NamedTuple

from elocute import _engine
from elocute.files import StrPath
from elocute.recognition.listener import Heard, Listener, Mark, Verdict
from elocute.recognition.prompt import Prompt
from elocute.recognition.speech import FEWEST_SPEECH_FRAMES
from elocute.results import Insertion, Scores, Status, Word
from elocute.scoring.coverage import status_of
from elocute.scoring.following import SHORTEST_INSERTION
from elocute.scoring.learned import weights
from elocute.scoring.learned.diagnosis import diagnose
from elocute.scoring.learned.ear import Ear, shipped_frame_model
from elocute.scoring.learned.evidence import Evidence, count_speech, gather
from elocute.scoring.learned.fusion import Fusion
from elocute.scoring.learned.miscues import Script, Trail, frames_in
from elocute.scoring.learned.rater import Rater, Ratings
from elocute.scoring.method import Judgement, level_of

PASS_MARK = 77  # a word under this is mispronounced, as are 2.5% of native readers' words
OFF_SCRIPT = 0.125  # probability


class Examination(NamedTuple):
    """There is evidence, with the fusion's ratings of it, only if some word was found."""

    status: Status
    trail: Trail
    evidence: Evidence | None
    fused: Ratings


class Graded(NamedTuple):
    """The scores of what was said, from 0 to 100, before omissions count."""

    words: list[int]
    flagged: list[bool]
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
        self._fusion = weights.load(None, "learned", Fusion)
        self.rater: Rater = weights.load(calibration, "learned", Fusion)
        self.normalisation: _engine.ObserveOptions = self._ear.normalisation

    def plan(self, prompt: Prompt) -> Script:
        return self._ear.plan(prompt)

    def examine(self, script: Script, heard: Heard) -> Examination:
        """Follow the reader, weigh the evidence, and decide whether this prompt was read."""
        hearing = self._ear.listen(script, heard.observation)
        model, trail = self._listener.model, hearing.trail
        if count_speech(model, hearing, 0, hearing.log_posteriors.frames) < FEWEST_SPEECH_FRAMES:
            return Examination("no_speech", trail, None, {})
        if not trail.takes or _found_by_chance(trail):
            return Examination("off_script", trail, None, {})
        evidence = gather(model, script, hearing)
        fused = self._fusion.rate(evidence)
        status = status_of(trail.takes[-1].word, len(trail.takes), len(script.tokens))
        if is_off_script(fused):
            status = "off_script"
        spoken = [
            s
            for s in trail.inserted
            if count_speech(model, hearing, s.start, s.end) >= SHORTEST_INSERTION
        ]
        return Examination(status, trail._replace(inserted=spoken), evidence, fused)

    def judge(self, plan: Script, heard: Heard) -> Judgement:
        status, trail, evidence, fused = self.examine(plan, heard)
        if evidence is None:
            return Judgement(status, None, None, self._words(plan, {}))
        graded = self._grade(evidence, fused)
        said = self._said(plan, trail, graded, evidence)
        if status == "off_script":
            found = {i: word for i, word in said.items() if word.status == "correct"}
            return Judgement(status, None, None, self._words(plan, found))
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
            self._words(plan, said),
            self._insertions(plan, trail),
        )

    def _grade(self, evidence: Evidence, fused: Ratings) -> Graded:
        """The rater gives the scores. What counts as wrong is always the shipped fusion's call,
        since a stricter or milder scale does not change what was said.
        """
        scores = shipped = {level: percentages(ratings) for level, ratings in fused.items()}
        if self.rater is not self._fusion:
            scores = {level: percentages(own) for level, own in self.rater.rate(evidence).items()}
        flagged, marks = flagged_words(fused), None
        if "phone" in scores:
            heard = diagnose(evidence, shipped["phone"], flagged)
            marks = list(zip(scores["phone"], heard, strict=True))
        return Graded(scores["word"], flagged, marks, *scores["sentence"][:4])

    def _said(
        self, script: Script, trail: Trail, graded: Graded, evidence: Evidence
    ) -> dict[int, Word]:
        said = {}
        for take, score, flagged, first in zip(
            trail.takes, graded.words, graded.flagged, evidence.word_starts, strict=True
        ):
            marks = graded.marks and graded.marks[first : first + len(take.segments)]
            verdict = Verdict("mispronounced" if flagged else "correct", score, level_of(score))
            said[take.word] = self._listener.word(script.tokens[take.word], take, marks, verdict)
        return said

    def _words(self, script: Script, said: dict[int, Word]) -> tuple[Word, ...]:
        return self._listener.all_words(script.tokens, script.readings, said)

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
        ]
        return tuple(sorted(found, key=lambda insertion: insertion.start))


def is_off_script(fused: Ratings) -> bool:
    return fused["sentence"][-1] > OFF_SCRIPT


def flagged_words(fused: Ratings) -> list[bool]:
    return [score < PASS_MARK for score in percentages(fused["word"])]


def _found_by_chance(trail: Trail) -> bool:
    """A few phones turn up somewhere in any long stretch of speech."""
    return frames_in(trail.inserted) > 300 and sum(len(take.segments) for take in trail.takes) < 8


def percentages(ratings: list[float]) -> list[int]:
    return [round(100 * rating) for rating in ratings]
