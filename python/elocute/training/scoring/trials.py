"""Pair the clips with prompts: their own, and others altered to hold known errors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from elocute.lexicon.ipa import ARPABET, VOWELS
from elocute.training.scoring.clips import Clip

Variant: TypeAlias = Literal["text", "phones", "excerpt", "altered", "incomplete", "off_script"]

UNRATED = float("nan")
# What the experts typically give a word with one wrong phone, and one that is another word.
_ONE_WRONG_PHONE, _ANOTHER_WORD = 3.0, 1.0
_SENTENCE_PER_WORD = 1.25  # how far their sentence ratings fall per point of the words' mean
_VOWELS, _CONSONANTS = sorted(VOWELS), sorted(set(ARPABET) - set(VOWELS))


@dataclass(frozen=True)
class Slot:
    """A word of a prompt with the ratings that it deserves. Unless `fixed`, it is looked up."""

    text: str
    phones: tuple[str, ...]
    rating: float
    phone_ratings: tuple[float, ...]
    fixed: bool = False
    said: bool = True


class Trial(NamedTuple):
    """`sentence` has the ratings out of 10 for what was said."""

    variant: Variant
    clip: Clip
    degraded: bool
    slots: list[Slot]
    sentence: dict[str, float]


def trials(clip: Clip, others: Sequence[Clip], random: np.random.Generator) -> Iterator[Trial]:
    """Every use that is made of one clip. `others` lend their words."""

    def chance(probability: float) -> bool:
        return random.random() < probability

    def stranger() -> list[Slot]:
        return _slots(others[int(random.integers(len(others)))])

    if clip.kind == "learners":
        yield Trial("text", clip, False, _slots(clip), clip.sentence)
        yield Trial("phones", clip, False, _slots(clip, fixed=True), clip.sentence)
        for _ in range(3):
            yield Trial("text", clip, True, _slots(clip, fixed=chance(0.5)), clip.sentence)
    else:
        yield Trial("text", clip, chance(0.5), _slots(clip), clip.sentence)
    if chance(0.7):
        slots = _slots(clip)
        altered = _with_errors(slots, stranger(), random)
        fall = _SENTENCE_PER_WORD * np.mean(
            [a.rating - b.rating for a, b in zip(slots, altered, strict=True)]
        )
        lowered = {
            k: max(1.0, v - fall) for k, v in clip.sentence.items() if k in ("overall", "accuracy")
        }
        yield Trial("altered", clip, chance(0.3), altered, lowered)
    if chance(0.2):
        first = int(random.integers(len(clip.words)))
        piece = clip.excerpt(first, min(len(clip.words), first + int(random.integers(1, 4))))
        slots = _slots(piece)
        if chance(0.4):
            yield Trial("altered", piece, chance(0.4), _with_errors(slots, stranger(), random), {})
        else:
            yield Trial(
                "excerpt", piece, chance(0.4), slots, piece.sentence or _from_words(clip, slots)
            )
    if chance(0.2):
        yield Trial(
            "incomplete",
            clip,
            chance(0.3),
            _with_miscue(_slots(clip), stranger(), random),
            clip.sentence,
        )
    if chance(0.6 if clip.kind == "learners" else 0.2):
        slots = [replace(_unrated(slot), said=True) for slot in stranger()]
        shared = {slot.text for slot in slots} & {word.text for word in clip.words}
        if len(shared) < len(slots) / 2:
            yield Trial("off_script", clip, chance(0.3), slots, {})


def _slots(clip: Clip, fixed: bool = False) -> list[Slot]:
    return [
        Slot(word.text, word.phones, word.rating, word.phone_ratings, fixed) for word in clip.words
    ]


def _unrated(slot: Slot) -> Slot:
    return replace(slot, rating=UNRATED, phone_ratings=(UNRATED,) * len(slot.phones), said=False)


def _from_words(clip: Clip, slots: list[Slot]) -> dict[str, float]:
    """An excerpt is rated like its sentence, moved by how its words compare with the rest."""
    rise = np.mean([slot.rating for slot in slots]) - np.mean([word.rating for word in clip.words])
    return {
        k: float(np.clip(v + 0.6 * rise, 1, 10))
        for k, v in clip.sentence.items()
        if k in ("overall", "accuracy")
    }


def _with_errors(
    slots: list[Slot], strangers: list[Slot], random: np.random.Generator
) -> list[Slot]:
    """Change some of the well-said words, which makes the reader wrong in a known way."""
    good = [
        i for i, slot in enumerate(slots) if slot.rating == 10 and min(slot.phone_ratings) > 1.5
    ]
    count = 1 + random.binomial(len(slots) - 1, random.choice([0.03, 0.1, 0.3]))
    unrelated = random.choice([0.1, 0.8], p=[0.7, 0.3])
    altered = list(slots)
    for i in random.permutation(np.array(good, int))[:count]:
        other = strangers[random.integers(len(strangers))]
        if random.random() > unrelated:
            altered[i] = _with_wrong_phone(slots[i], random)
        elif len(set(other.phones) - set(slots[i].phones)) > 1:
            ratings = tuple(UNRATED if phone in slots[i].phones else 0 for phone in other.phones)
            altered[i] = Slot(other.text, other.phones, _ANOTHER_WORD, ratings)
    return altered


def _with_wrong_phone(slot: Slot, random: np.random.Generator) -> Slot:
    """Substitute a phone, or ask for one more or one fewer than was said."""
    phones, ratings = list(slot.phones), list(slot.phone_ratings)
    at, kind = int(random.integers(len(phones))), random.random()
    alike = _VOWELS if phones[at] in VOWELS else _CONSONANTS
    if kind < 0.85:
        phones[at], ratings[at] = str(random.choice([p for p in alike if p != phones[at]])), 0
    elif kind < 0.95 or len(phones) < 3:
        at += int(random.integers(2))
        phones.insert(at, str(random.choice([p for p in _CONSONANTS if p not in phones])))
        ratings.insert(at, 0)
    else:
        del phones[at]
        ratings = [UNRATED] * len(phones)
    return Slot(slot.text, tuple(phones), _ONE_WRONG_PHONE, tuple(ratings), fixed=True)


def _with_miscue(
    slots: list[Slot], strangers: list[Slot], random: np.random.Generator
) -> list[Slot]:
    """Add words that were not read, in the middle or at the end, or drop some that were."""
    unread = [_unrated(slot) for slot in strangers]
    at, kind = int(random.integers(len(slots) + 1)), random.random()
    if kind < 0.35:
        return [*slots[:at], *unread[: random.integers(1, 3)], *slots[at:]]
    if kind < 0.7 or len(slots) < 4:
        return slots + unread
    return slots[:at] + slots[at + int(random.integers(1, len(slots) // 2 + 1)) :]
