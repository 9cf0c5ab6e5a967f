"""Run trials through the scorer's own listening, and line the ratings up with the evidence."""

from typing import NamedTuple

import numpy as np

from elocute.recognition.prompt import Prompt
from elocute.scoring.learned.ear import Ear
from elocute.scoring.learned.evidence import Evidence, Floats, gather
from elocute.scoring.learned.rater import SENTENCE_OUTPUTS, ByLevel
from elocute.training.scoring.clips import RATE, Kind
from elocute.training.scoring.degrade import degrade, through_codec
from elocute.training.scoring.trials import UNRATED, Slot, Trial, Variant


class Example(NamedTuple):
    """Targets run from 0 to 1, as [outputs, items], and are NaN where nothing is known."""

    kind: Kind
    variant: Variant
    degraded: bool
    fold: int
    age: int | None
    evidence: Evidence | None  # None if no word was found
    targets: ByLevel
    completeness: float
    missed: ByLevel  # the ratings of what was taken for omitted, for measuring agreement


def run_trial(ear: Ear, trial: Trial, random: np.random.Generator) -> Example:
    """`ear` must not have been trained on the clip's speaker."""
    clip, slots = trial.clip, trial.slots
    audio: Floats = clip.samples / np.float32(32768)
    if trial.degraded and random.random() < 0.2 and len(audio) > RATE:
        audio = through_codec(audio, "libmp3lame", int(random.choice([24000, 32000])))
    elif trial.degraded:
        audio = degrade(clip.samples, random)
    script = ear.plan(
        Prompt(
            " ".join(slot.text for slot in slots),
            [slot.phones if slot.fixed else None for slot in slots],
        )
    )
    hearing = ear.listen(script, ear.model.front_end.observe(audio, ear.normalisation))
    takes = hearing.trail.takes
    phones = [
        rating
        for take in takes
        for rating in _phone_ratings(
            slots[take.word], [ear.model.phones[s.phone] for s in take.segments]
        )
    ]
    sentence = [trial.sentence.get(name, UNRATED) for name in SENTENCE_OUTPUTS[:-1]]
    sentence[0] *= sum(slot.said for slot in slots) / len(slots)
    sentence.append(10 * (trial.variant == "off_script"))
    found = {take.word for take in takes}
    missed = [slot for i, slot in enumerate(slots) if i not in found]
    return Example(
        clip.kind,
        trial.variant,
        trial.degraded,
        clip.fold,
        clip.age,
        gather(ear.model, script, hearing) if takes else None,
        {
            "phone": _row(phones, 2),
            "word": _row([slots[t.word].rating for t in takes], 10),
            "sentence": _row(sentence, 10).T,
        },
        len(takes) / len(slots),
        {
            "phone": _row([r for slot in missed for r in slot.phone_ratings], 2),
            "word": _row([slot.rating for slot in missed], 10),
        },
    )


def _phone_ratings(slot: Slot, aligned: list[str]) -> list[float]:
    """The search may have chosen another pronunciation than the one that was rated."""
    if len(aligned) != len(slot.phones):
        return [UNRATED] * len(aligned)
    return [
        r if a == b else UNRATED
        for a, b, r in zip(aligned, slot.phones, slot.phone_ratings, strict=True)
    ]


def _row(ratings: list[float], top: int) -> Floats:
    return np.array([ratings], np.float32) / np.float32(top)
