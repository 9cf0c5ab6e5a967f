"""What training tells its caller."""

from dataclasses import asdict, dataclass
from typing import Any

from elocute.results import Seconds

RARE = 20  # a phone that is said fewer times than this is learnt poorly


@dataclass(frozen=True)
class Coverage:
    """What a corpus holds. Counts are over its usable recordings, by first pronunciations."""

    recordings: int
    duration: Seconds
    phones: dict[str, int]  # every phone of the model
    words: dict[str, int]
    dictionary_words: int
    guessed: dict[str, str]  # the words that the dictionary lacks, and the phones given to them
    unusable: dict[str, str]  # the reason, by id

    @property
    def rare_phones(self) -> dict[str, int]:
        return {phone: count for phone, count in self.phones.items() if count < RARE}

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Pass:
    """One pass over the corpus, and the model that it began with."""

    number: int
    passes: int
    stage: str
    senones: int
    gaussians: int
    log_likelihood: float  # per frame
    unaligned: tuple[str, ...]  # ids of the recordings left out because they did not fit their text


@dataclass(frozen=True)
class Report:
    """`coverage` is None, and `passes` is empty, if the folder already held this very model."""

    model: str
    coverage: Coverage | None
    passes: tuple[Pass, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
