"""Score a reading as it grows, for a stream's partial results.

What lies well behind the reader is settled, so each step scores only the last few seconds.
"""

from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, TypeVar

from numpy.typing import NDArray

from elocute.recognition.prompt import Prompt
from elocute.recognition.speaker import Speaker
from elocute.results import Insertion, Pause, Phone, Result, Scores, Seconds, Word
from elocute.scoring.coverage import status_of
from elocute.scoring.method import level_of

_Timed = TypeVar("_Timed", Word, Phone, Insertion, Pause)

# In ticks. A step is a sixteenth of the length so far, within these bounds.
_TICKS_PER_SECOND, _SHORTEST_STEP, _LONGEST_STEP = 4, 1, 4
_FIRST_SETTLING, _BETWEEN_SETTLINGS = 64, 8
_BEHIND: Seconds = 0.6  # how long ago a word must have ended to be settled
_LOST: Seconds = 6.0  # with nothing to settle for so long, the reader is sought in the whole text
_KEPT: Seconds = 3.0  # of the audio, if they are not found there either
_WORDS_AHEAD, _WORDS_TO_FIND = 30, 4


class Score(Protocol):
    def __call__(self, audio: NDArray[Any], text: Prompt, *, speaker: Speaker | None) -> Result: ...


class _Place(NamedTuple):
    """Where the unsettled part starts. It has the last settled word too, for its context."""

    sample: int
    word: int
    text: Prompt  # from that word on
    settled: int = 0  # of that text's words


class _Credit(NamedTuple):
    """A word that was said, with the scores of the stretch that it was said in."""

    word: Word
    scores: Scores
    words_per_word_said: float  # in that stretch's text, since `overall` counts the omitted


class LiveScore:
    """Scores at fixed lengths, so it makes no difference when the results are asked for."""

    def __init__(
        self, score: Score, prompt: Prompt, speaker: Speaker | None, unheard: Result, rate: int
    ) -> None:
        self._score, self._prompt, self._unheard, self._rate = score, prompt, unheard, rate
        self._speaker = copy(speaker) or Speaker()  # carries the voice from stretch to stretch
        self._place = _Place(0, 0, prompt)
        self._credits: dict[int, _Credit] = {}
        self._insertions: list[Insertion] = []
        self._warnings: tuple[str, ...] = ()  # as last settled, since a long pause has its own
        self._latest, self._ticks, self._next_settling = unheard, 0, _FIRST_SETTLING

    def follow(self, samples: NDArray[Any]) -> Result:
        """`samples` is all the audio so far."""
        ticks = self._ticks
        while self._length(longer := _next(ticks)) <= len(samples):
            ticks = longer
            if ticks >= self._next_settling:
                self._step(samples[: self._length(ticks)], settle=True)
                self._ticks, self._next_settling = ticks, ticks + _BETWEEN_SETTLINGS
        if ticks > self._ticks:
            self._step(samples[: self._length(ticks)], settle=False)
            self._ticks = ticks
        return self._latest

    def _length(self, ticks: int) -> int:
        return ticks * self._rate // _TICKS_PER_SECOND

    def _step(self, samples: NDArray[Any], settle: bool) -> None:
        place, speaker = self._place, copy(self._speaker)
        recent = self._score(samples[place.sample :], place.text, speaker=speaker)
        last = _last_to_settle(recent, place.settled)
        lost = settle and last is None and recent.duration > _LOST
        if place.sample == 0 and not settle:
            self._latest = recent
            return
        offset = place.sample / self._rate
        credits = _credits(recent, place, offset)
        added = [_later(insertion, offset) for insertion in recent.insertions]
        self._latest = self._joined(recent, place, credits, added, len(samples) / self._rate)
        if settle and last is not None:
            word = place.word + last
            start = credits[word].word.start or 0
            self._credits |= {i: credit for i, credit in credits.items() if i <= word}
            self._insertions += [insertion for insertion in added if insertion.start < start]
            text, self._warnings = _excerpt(self._prompt, word), recent.warnings
            self._place, self._speaker = _Place(round(start * self._rate), word, text, 1), speaker
        elif lost:
            self._place = self._sought(samples, recent.status != "no_speech")

    def _sought(self, samples: NDArray[Any], spoke: bool) -> _Place:
        """The latest run of correct words anywhere in the text, or else the same words later."""
        place = self._place
        if spoke:
            found = self._score(samples[place.sample :], self._prompt, speaker=copy(self._speaker))
            marks = "".join("+" if word.status == "correct" else "-" for word in found.words)
            if (end := marks.rfind("+" * _WORDS_TO_FIND)) >= 0:
                first = marks.rfind("-", 0, end) + 1
                sample = place.sample + round((found.words[first].start or 0) * self._rate)
                if (sample, first) != (place.sample, place.word):
                    return _Place(sample, first, _excerpt(self._prompt, first))
        return place._replace(sample=len(samples) - round(_KEPT * self._rate))

    def _joined(
        self,
        recent: Result,
        place: _Place,
        credits: dict[int, _Credit],
        added: list[Insertion],
        duration: Seconds,
    ) -> Result:
        credits = self._credits | credits
        if not credits:
            words = self._unheard.words
            return replace(recent, duration=round(duration, 4), words=words)
        words = tuple(
            credits[i].word if i in credits else unsaid
            for i, unsaid in enumerate(self._unheard.words)
        )
        scores, delivery = _mean_scores(list(credits.values()), len(words)), recent.delivery
        if delivery:
            offset = place.sample / self._rate
            pauses = (_later(p, offset, after=p.after + place.word) for p in delivery.pauses)
            delivery = replace(delivery, pauses=tuple(pauses))
        return replace(
            recent,
            status=status_of(max(credits), len(credits), len(words)),
            scores=scores,
            level=level_of(scores.overall),
            duration=round(duration, 4),
            warnings=recent.warnings if recent.scores else self._warnings,
            words=words,
            insertions=(*self._insertions, *added),
            delivery=delivery,
        )


def _next(ticks: int) -> int:
    return ticks + min(max(ticks // 16, _SHORTEST_STEP), _LONGEST_STEP)


def _last_to_settle(recent: Result, settled: int) -> int | None:
    """The latest word far enough behind that follows two others, so was hardly found by chance."""
    words = recent.words
    for i in reversed(range(max(settled, 1), len(words) if recent.scores else 0)):
        statuses = [word.status for word in words[max(i - 2, 0) : i + 1]]
        over = (words[i].end or 0) <= recent.duration - _BEHIND
        if over and "correct" in statuses and "omitted" not in statuses:
            return i
    return None


def _credits(recent: Result, place: _Place, offset: Seconds) -> dict[int, _Credit]:
    """By the word's number in the whole prompt, with times from the start of the stream."""
    if recent.scores is None:
        return {}
    said = {i: word for i, word in enumerate(recent.words) if word.status != "omitted"}
    return {
        place.word + i: _Credit(
            _later(word, offset, phones=tuple(_later(phone, offset) for phone in word.phones)),
            recent.scores,
            len(recent.words) / len(said),
        )
        for i, word in said.items()
        if i >= place.settled
    }


def _mean_scores(credits: list[_Credit], words: int) -> Scores:
    overall = min(
        round(sum(c.scores.overall * c.words_per_word_said for c in credits) / words), 100
    )
    if credits[0].scores.completeness is None:  # a method whose accuracy is its overall score
        return Scores(overall, overall)

    def mean(name: str) -> Any:
        known = [value for c in credits if (value := getattr(c.scores, name)) is not None]
        return round(sum(known) / len(known)) if known else None

    completeness = round(100 * len(credits) / words)
    return Scores(overall, mean("accuracy"), mean("fluency"), mean("prosody"), completeness)


def _later(record: _Timed, offset: Seconds, **changes: Any) -> _Timed:
    if record.start is None or record.end is None:
        return record
    start, end = round(record.start + offset, 4), round(record.end + offset, 4)
    return replace(record, start=start, end=end, **changes)


def _excerpt(prompt: Prompt, first: int) -> Prompt:
    """The next words as the whole prompt has them, with their spans and their readings."""
    words, excerpt = slice(first, first + _WORDS_AHEAD), Prompt(prompt.tokens[first].text)
    excerpt.tokens, excerpt.phones = prompt.tokens[words], prompt.phones and prompt.phones[words]
    return excerpt
