"""What `Scorer` asks of a scoring method, and the scale that all methods share."""

from bisect import bisect
from typing import NamedTuple, Protocol, TypeVar

from elocute import _engine
from elocute.recognition.listener import Heard
from elocute.recognition.prompt import Prompt
from elocute.results import Insertion, Scores, Status, Word

Plan = TypeVar("Plan")

# Experts' ratings out of 10 fall into five levels: 0-2, 3-4, 5-6, 7-9 and 10.
_LEVEL_STARTS = (25, 45, 65, 95)


class Judgement(NamedTuple):
    """The part of a `Result` that depends on the method."""

    status: Status
    scores: Scores | None
    level: int | None
    words: tuple[Word, ...]
    insertions: tuple[Insertion, ...] = ()


class Method(Protocol[Plan]):
    """Immutable, so threads can share it. So is a plan."""

    normalisation: _engine.ObserveOptions

    def plan(self, prompt: Prompt) -> Plan:
        """All the work that needs no audio."""

    def judge(self, plan: Plan, heard: Heard) -> Judgement:
        """Judge one recording of the planned prompt."""


def level_of(score: float) -> int:
    """The level, from 1 to 5, of a score or rating out of 100."""
    return 1 + bisect(_LEVEL_STARTS, score)
