"""Learn to hear stress from words of known stress, and how often experts then object."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from elocute.audio import load
from elocute.batch import read_manifest
from elocute.models import store
from elocute.models.loading import load_dictionary
from elocute.prosody import stress
from elocute.prosody.stress import StressModel, StressRules
from elocute.prosody.syllables import Floats, Syllables, spelling
from elocute.prosody.tracks import RATE, pitch
from elocute.results import Word
from elocute.scoring.scorer import Scorer

FOLDS = 5
_FALSE_ALARMS = 0.005  # of native readers' words of several syllables
_RIDGE = 3.0


class Reading(NamedTuple):
    """`wrong` has the experts' verdict on each word's stress, and is empty for a native reader."""

    speaker: str
    words: tuple[Word, ...]
    syllables: Syllables
    wrong: list[bool]


class _Long(NamedTuple):
    """A word of several syllables whose stress the dictionary knows."""

    cues: Floats  # [syllables, cues]
    settings: Floats  # [syllables, vowels + places]
    allowed: list[int]
    wrong: bool | None


def read(manifest: Path, every: int = 1) -> list[Reading]:
    """Score every so-manyth recording from its text alone, as a user would."""
    scorer, readings = Scorer(), []
    for row in read_manifest(manifest)[::every]:
        samples = load(row.audio, None, RATE).samples
        result = scorer.score(samples, row.text, sample_rate=RATE)
        words = result.words if result.scores else ()
        syllables = Syllables(words, pitch(samples, sample_rate=RATE))
        wrong = [word["stress"] < 10 for word in row.fields.get("words", ())]
        readings.append(Reading(row.fields["speaker"], words, syllables, wrong))
    return readings


def fit(rules: StressRules, readings: Sequence[Reading]) -> StressModel:
    """Words that no expert objected to are taken to be stressed as the dictionary says."""
    words = [word for reading in readings for word in _long_words(rules, reading)]
    right = [word for word in words if not word.wrong]
    offsets = _offsets(right)
    contrasts = []
    for word in right:
        own = word.cues - word.settings @ offsets
        contrasts += list(own[word.allowed[0]] - np.delete(own, word.allowed, axis=0))
    both_ways = np.vstack([contrasts, np.negative(contrasts)])
    ranker = LogisticRegression(fit_intercept=False, max_iter=500)
    weights = ranker.fit(both_ways, np.arange(len(both_ways)) < len(contrasts)).coef_[0]

    def lead(word: _Long) -> float:
        strengths = (word.cues - word.settings @ offsets) @ weights
        return stress.strongest_rival(strengths.tolist(), word.allowed)[1]

    rated = [word for word in words if word.wrong is not None]
    risk = LogisticRegression().fit(
        [stress.risk_features(lead(word), len(word.cues)) for word in rated],
        [word.wrong for word in rated],
    )
    native = [lead(word) for word in words if word.wrong is None]
    by_vowel, by_place = np.split(offsets @ weights, [len(stress.VOWEL_NUMBERS)])
    alarm = float(np.quantile(native, 1 - _FALSE_ALARMS, method="higher"))
    arrays = weights, by_vowel, by_place, np.r_[risk.coef_[0], risk.intercept_]
    return StressModel._make([rules, *(array.tolist() for array in arrays), alarm])


def cross_validate(
    rules: StressRules, native: Sequence[Reading], learners: Sequence[Reading]
) -> dict[str, float]:
    """Judge each learner's every word by a model that never heard that speaker."""
    speakers = sorted({reading.speaker for reading in learners})
    rows = []
    for fold in range(FOLDS):
        held = set(speakers[fold::FOLDS])
        model = fit(rules, [*native, *(r for r in learners if r.speaker not in held)])
        for reading in (r for r in learners if r.speaker in held):
            judged = model.judge(reading.words, reading.syllables, load_dictionary())
            for found, wrong in zip(
                judged or [None] * len(reading.wrong), reading.wrong, strict=True
            ):
                flagged = found and found.heard not in (None, found.expected)
                rows.append((found.risk or 0 if found else 0, bool(flagged), wrong))
    risks, flags, marks = np.array(rows, float).T
    return {
        "words": len(rows),
        "marked wrong by the experts": marks.sum(),
        "r of the risk": np.corrcoef(risks, marks)[0, 1],
        "r of merely having several syllables": np.corrcoef(risks > 0, marks)[0, 1],
        "flagged": flags.sum(),
        "flagged and marked": flags @ marks,
    }


def save(model: StressModel, path: Path) -> None:
    arrays = model._asdict()
    rules, alarm = sorted(arrays.pop("rules").rules.items()), arrays.pop("alarm")
    for name, column in zip(("keys", "rules"), zip(*rules, strict=True), strict=True):
        arrays[name] = np.frombuffer("\n".join(column).encode(), np.uint8)
    store.save(path, stress.KIND, {"alarm": alarm}, arrays)


def _long_words(rules: StressRules, reading: Reading) -> Iterator[_Long]:
    syllables, dictionary = reading.syllables, load_dictionary()
    numbers = [stress.VOWEL_NUMBERS[syllables.names[i]] for i in syllables.vowels]
    measures = np.reshape(syllables.stress_cues(), (-1, stress.CUES + stress.PLACES))
    cues, places = np.hsplit(measures, [stress.CUES])
    settings = np.hstack([np.eye(len(stress.VOWEL_NUMBERS))[numbers], places])
    for i, word in enumerate(reading.words):
        own = np.equal(syllables.words, i)
        phones = tuple(phone.phone for phone in word.phones)
        if 1 < len(stress.vowels_of(phones)) == own.sum():
            allowed, sure = rules.expect(spelling(word), phones, dictionary)
            if sure:
                wrong = reading.wrong[i] if reading.wrong else None
                yield _Long(cues[own], settings[own], allowed, wrong)


def _offsets(words: Sequence[_Long]) -> Floats:
    """[settings, cues]: what a vowel's kind and place add to each cue, apart from stress.

    Given these as features, a model would learn where stress belongs, not hear where it fell.
    """
    rows = (np.c_[np.eye(len(w.cues))[w.allowed[0]], w.settings, w.cues] for w in words)
    table = np.vstack([row - row.mean(axis=0) for row in rows])
    causes, cues = np.hsplit(table, [1 + words[0].settings.shape[1]])
    ridge = _RIDGE * np.eye(causes.shape[1])
    return np.asarray(np.linalg.solve(causes.T @ causes + ridge, causes.T @ cues)[1:])
