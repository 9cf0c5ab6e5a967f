"""Pair the clips with prompts: their own, and others altered to hold known errors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from elocute.lexicon.ipa import ARPABET, VOWELS
from elocute.models.loading import load_dictionary
from elocute.training.scoring.clips import SHIFT, Clip

Variant: TypeAlias = Literal[
    "text", "phones", "excerpt", "altered", "incomplete", "halting", "off_script"
]

UNRATED = float("nan")
# What the experts typically give a word with one wrong phone, and one that is another word.
_ONE_WRONG_PHONE, _ANOTHER_WORD = 3.0, 1.0
_SENTENCE_PER_WORD = 1.25  # how far their sentence ratings fall per point of the words' mean
# Points lost by a reading that is nearly all pauses.
_COST_OF_PAUSES = {"fluency": 7.0, "prosody": 6.0, "overall": 2.5, "accuracy": 0.0}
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
    for _ in range(2 if clip.kind == "native" else chance(0.7)):
        altered = _with_errors(
            _slots(clip), stranger(), random.choice([0.1, 0.8], p=[0.7, 0.3]), random
        )
        yield Trial("altered", clip, chance(0.3), altered, _moved(clip, altered))
    if chance(0.35):
        first = int(random.integers(len(clip.words)))
        piece = clip.excerpt(first, min(len(clip.words), first + int(random.choice([1, 1, 2, 3]))))
        if chance(0.45):
            altered = _with_errors(_slots(piece), stranger(), 0.5, random)
            yield Trial("altered", piece, chance(0.4), altered, _moved(clip, altered))
        else:
            yield Trial("excerpt", piece, chance(0.4), _slots(piece), _moved(clip, _slots(piece)))
    if len(clip.words) > 2 and chance(0.2):
        slots, said = _slots(clip), int(random.integers(1, len(clip.words) - 1))
        unread = [_unrated(slot) for slot in slots[said:]]
        yield Trial(
            "incomplete",
            clip.excerpt(0, said),
            chance(0.3),
            slots[:said] + unread,
            _moved(clip, slots[:said]),
        )
    if clip.sentence and len(clip.words) > 2 and chance(0.15):
        halting = _with_pauses(clip, random)
        yield Trial("halting", halting, chance(0.3), _slots(clip), halting.sentence)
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


def _moved(clip: Clip, slots: list[Slot]) -> dict[str, float]:
    """The clip's ratings of accuracy, moved by how these words compare with its own."""
    rise = np.mean([slot.rating for slot in slots]) - np.mean([word.rating for word in clip.words])
    rise *= _SENTENCE_PER_WORD if rise < 0 else 0.6
    lowest = min(3.0, *(slot.rating for slot in slots))
    return {
        k: float(np.clip(v + rise, lowest, 10))
        for k, v in clip.sentence.items()
        if k in ("overall", "accuracy")
    }


def _with_pauses(clip: Clip, random: np.random.Generator) -> Clip:
    """Silence between words costs fluency and prosody, and leaves the sounds as they were."""
    cuts = [(word.spans[0, 0] + 1) * SHIFT for word in clip.words[1:]]
    chosen = random.random(len(cuts)) < random.uniform(0.1, 1)
    pauses = (chosen * random.uniform(40, random.choice([100, 250, 500]), len(cuts))).astype(int)
    samples = np.insert(clip.samples, np.repeat(cuts, pauses * SHIFT), 0)
    share = pauses.sum() / (pauses.sum() + clip.words[-1].spans[-1, 1] - clip.words[0].spans[0, 0])
    sentence = {k: max(min(v, 3), v - _COST_OF_PAUSES[k] * share) for k, v in clip.sentence.items()}
    return replace(clip, samples=samples, sentence=sentence)


def _with_errors(
    slots: list[Slot], strangers: list[Slot], unrelated: float, random: np.random.Generator
) -> list[Slot]:
    """Change some of the well-said words, which makes the reader wrong in a known way."""
    good = [
        i for i, slot in enumerate(slots) if slot.rating == 10 and min(slot.phone_ratings) > 1.5
    ]
    count = 1 + random.binomial(len(slots) - 1, random.choice([0.03, 0.1, 0.3]))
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
    if kind < 0.65 and (pairs := _minimal_pairs(slot)):
        at, other = pairs[int(random.integers(len(pairs)))]
        phones[at], ratings[at] = other, 0
    elif kind < 0.85:
        phones[at], ratings[at] = str(random.choice([p for p in alike if p != phones[at]])), 0
    elif kind < 0.95 or len(phones) < 3:
        at += int(random.integers(2))
        phones.insert(at, str(random.choice([p for p in _CONSONANTS if p not in phones])))
        ratings.insert(at, 0)
    else:
        del phones[at]
        ratings = [UNRATED] * len(phones)
    return Slot(slot.text, tuple(phones), _ONE_WRONG_PHONE, tuple(ratings), fixed=True)


def _minimal_pairs(slot: Slot) -> list[tuple[int, str]]:
    """The substitutions that make another word. These are harder to catch than random ones."""
    right, words = load_dictionary().get(slot.text.lower(), ()), _all_pronunciations()
    return [
        (at, other)
        for at, phone in enumerate(slot.phones)
        for other in (_VOWELS if phone in VOWELS else _CONSONANTS)
        if other != phone
        and (changed := (*slot.phones[:at], other, *slot.phones[at + 1 :])) in words
        and changed not in right
    ]


@cache
def _all_pronunciations() -> frozenset[tuple[str, ...]]:
    return frozenset(phones for _, ways in load_dictionary().items() for phones in ways)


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
