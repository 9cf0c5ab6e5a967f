"""Train word prominence from labelled recordings, as Escudero and others did."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute import _engine, batch
from elocute.audio import Audio
from elocute.errors import ManifestError, OptionError
from elocute.files import StrPath
from elocute.lexicon.extra import Extra
from elocute.prosody.function_words import ENGLISH
from elocute.prosody.prominence import FEATURES, Norms, ProminenceModel, word_features
from elocute.prosody.syllables import Floats, Syllables
from elocute.prosody.tracks import pitch
from elocute.recognition.aligner import Aligner
from elocute.results import Word
from elocute.text.characters import normalize
from elocute.training.failures import failures_of, first_failure
from elocute.training.prosody.classifiers import FITTERS, information_gain
from elocute.training.prosody.labels import read_labels

FEWEST_WORDS = 10  # of each class
MOST_GROUPS = 20  # in the table, the largest first
_FOLDS = 5
_WORD = re.compile(r"\w[\w'-]*")


@dataclass(frozen=True)
class Example:
    """One recording, measured. A word labelled None only helps to normalise the others."""

    words: Sequence[Word]
    syllables: Syllables
    labels: Sequence[bool | None]
    speaker: str = ""
    language: str = ""
    english: bool = True


@dataclass(frozen=True)
class Report:
    """Accuracies are on recordings that were not trained on, and None with too few words.

    `gains` has the features' information gains in bits, the highest first. `table[a][b]` is the
    accuracy on the group `b` after training on `a`. `balanced_accuracy` is the mean of both
    classes' recalls, so guessing gives 0.5. `failures` has each unusable row's error, by its id.
    """

    words: int
    prominent: int
    accuracy: float | None
    balanced_accuracy: float | None
    gains: dict[str, float]
    table: dict[str, dict[str, float | None]]
    failures: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON's own types."""
        return asdict(self)


class Words(NamedTuple):
    """The labelled words of some examples."""

    features: Floats  # [features, words], standardised per speaker
    labels: NDArray[np.bool]
    examples: NDArray[np.intp]  # each word's

    def where(self, chosen: NDArray[np.bool]) -> "Words":
        return Words(self.features[:, chosen], self.labels[chosen], self.examples[chosen])

    def suffice(self, fewest: int = FEWEST_WORDS) -> bool:
        return bool(np.bincount(self.labels, minlength=2).min() >= fewest)


def train(
    rows: Iterable[batch.Row],
    output: StrPath,
    *,
    classifier: str = "mlp",
    balance: bool = True,
    by: str = "speaker",
    models: Mapping[str, StrPath] | None = None,
    function_words: Collection[str] = (),
    lexicon: Extra | None = None,
    jobs: int | None = None,
    progress: Callable[[batch.Progress], object] | None = None,
) -> Report:
    """Write a file for `Scorer(prominence=...)`, and tell how well it carries over.

    `models` has an acoustic model for each `language` of the rows but English, and
    `function_words` are those languages'. `by` groups the table: "speaker" or "language".
    """
    if classifier not in FITTERS:
        raise OptionError(f"classifier must be 'tree' or 'mlp', not {classifier!r}")
    if isinstance(function_words, str):
        function_words = [function_words]
    if by not in ("speaker", "language"):
        raise OptionError(f"by must be 'speaker' or 'language', not {by!r}")
    examples, failures = _measure_all(list(rows), models or {}, lexicon, jobs, progress)
    counts = Counter(label for example in examples for label in example.labels)
    if min(counts[True], counts[False]) < FEWEST_WORDS:
        raise ManifestError(
            f"training needs {FEWEST_WORDS} prominent words, marked as *word*, and as many others, "
            f"but there are {counts[True]} and {counts[False]}{first_failure(failures)}"
        )
    listed = _WORD.findall(normalize(" ".join(function_words)).lower())
    norms, moments, words = prepare(examples, set(listed))
    fit = partial(FITTERS[classifier], balance=balance)
    ProminenceModel(norms, moments, fit(words.features, words.labels)).save(output)

    right = _held_out(fit, words)
    gains = [information_gain(feature, words.labels) for feature in words.features]
    groups = np.array([getattr(example, by) for example in examples])[words.examples]
    return Report(
        len(words.labels),
        counts[True],
        _share(right),
        None
        if right is None
        else _share([right[words.labels].mean(), right[~words.labels].mean()]),
        {FEATURES[i]: round(gains[i], 4) for i in np.argsort(gains)[::-1]},
        _table(fit, words, groups),
        failures,
    )


def prepare(examples: Sequence[Example], foreign: Collection[str]) -> tuple[Norms, Floats, Words]:
    """The norms and moments for a model, and the words to fit its classifier to."""
    norms = _norms([example.syllables for example in examples])
    by_speaker = defaultdict(list)
    for number, example in enumerate(examples):
        own = norms._replace(function_words=ENGLISH if example.english else foreign)
        features = word_features(example.words, example.syllables, own)
        by_speaker[example.language, example.speaker].append((number, features))
    joined = [np.hstack([features for _, features in own]) for own in by_speaker.values()]
    moments = np.array([np.hstack(joined).mean(axis=1), np.hstack(joined).var(axis=1)])
    order = [number for own in by_speaker.values() for number, _ in own]
    labels = np.array([label for number in order for label in examples[number].labels], float)
    words = Words(
        np.hstack([_engine.standardise(features, moments) for features in joined]),
        labels > 0,
        np.repeat(order, [len(examples[number].labels) for number in order]),
    )
    listed = {*foreign, *(ENGLISH if any(example.english for example in examples) else ())}
    return norms._replace(function_words=listed), moments, words.where(~np.isnan(labels))


def measure(
    aligner: Aligner,
    audio: Audio,
    text: str,
    labels: Sequence[bool | None],
    rate: int | None = None,
) -> Example:
    words = aligner.align(audio, text, sample_rate=rate).words
    track = pitch(audio, sample_rate=rate)
    if not track.hz.any():
        raise ManifestError("no voice is heard in the recording")
    return Example(words, Syllables(words, track), labels)


def _measure_all(
    rows: Sequence[batch.Row],
    models: Mapping[str, StrPath],
    lexicon: Extra | None,
    jobs: int | None,
    progress: Callable[[batch.Progress], object] | None,
) -> tuple[list[Example], dict[str, str]]:
    def field(row: batch.Row, name: str, default: str) -> str:
        value = row.fields.get(name)
        return default if value is None else str(value).strip() or default

    foreign = {name.lower(): Aligner(model=folder) for name, folder in models.items()}
    english = Aligner(lexicon=lexicon)
    for language in {field(row, "language", "en").lower() for row in rows} - foreign.keys():
        if language not in ("en", "eng", "english") and not language.startswith(("en-", "en_")):
            raise OptionError(f"rows have the language {language!r}, but it has no acoustic model")

    def work(row: batch.Row, text: str) -> Example:
        language = field(row, "language", "en").lower()
        aligner = foreign.get(language, english)
        example = measure(aligner, row.audio, text, read_labels(row))
        speaker = field(row, "speaker", "unnamed")
        return replace(example, speaker=speaker, language=language, english=aligner is english)

    whole = [replace(row, audio=row) for row in rows]
    outcomes = list(batch.run(work, whole, jobs=jobs, progress=progress))
    return [one for one in outcomes if isinstance(one, Example)], failures_of(rows, outcomes)


def _norms(readings: Sequence[Syllables]) -> Norms:
    """A rare phone's figures are drawn towards those of them all."""
    sounds = [np.reshape(reading.sounds(), (-1, 4)).T for reading in readings]
    logs, energy, progress, final = np.hstack(sounds)
    names, kinds = np.unique([name for r in readings for name in r.names], return_inverse=True)

    def by_phone(values: Floats) -> Floats:
        return np.asarray(
            (np.bincount(kinds, values) + 3 * values.mean()) / (np.bincount(kinds) + 3)
        )

    def slope(x: Floats, y: Floats) -> float:
        return float((x - x.mean()) @ y / (len(x) * x.var() + 1)) if len(x) else 0.0

    longer = slope(final, logs - by_phone(logs)[kinds])
    residue = energy - by_phone(energy)[kinds]
    trust = 1 / (by_phone(residue**2) + 1)
    usual = np.array([by_phone(logs - longer * final), by_phone(energy), trust]).T.round(4)
    places = [
        own[2, r.vowels][r.voiced.nonzero()[0]] for r, own in zip(readings, sounds, strict=True)
    ]
    return Norms(
        dict(zip(names.tolist(), usual.tolist(), strict=True)),
        longer,
        slope(np.concatenate(places), np.concatenate([r.pitch[r.voiced] for r in readings])),
        slope(progress, residue),
        (),
    )


def _held_out(fit: Callable[..., Any], words: Words) -> NDArray[np.bool] | None:
    """Whether each word is classed rightly, when its recording is left out of training."""
    folds = np.unique(words.examples, return_inverse=True)[1] % _FOLDS
    right = np.zeros_like(words.labels)
    for fold in np.unique(folds):
        rest = words.where(folds != fold)
        if not rest.suffice(2):
            return None
        right[folds == fold] = _right(fit(rest.features, rest.labels), words.where(folds == fold))
    return right


def _table(
    fit: Callable[..., Any], words: Words, groups: NDArray[np.str_]
) -> dict[str, dict[str, float | None]]:
    largest = sorted(name for name, _ in Counter(groups.tolist()).most_common(MOST_GROUPS))
    parts = {name: words.where(groups == name) for name in largest}
    table: dict[str, dict[str, float | None]] = {name: dict.fromkeys(parts) for name in parts}
    for name, own in parts.items():
        if own.suffice():
            model = fit(own.features, own.labels)
            table[name] = {other: _share(_right(model, part)) for other, part in parts.items()}
            table[name][name] = _share(_held_out(fit, own))
    return table


def _right(model: Any, words: Words) -> NDArray[np.bool]:
    return np.asarray((model.predict(words.features) > 0.5) == words.labels)


def _share(values: Any) -> float | None:
    return None if values is None else round(float(np.mean(values)), 3)
