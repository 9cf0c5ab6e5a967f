"""Fit the background voice model, and the curves from each measure of likeness to its score.

Nobody rated these pairs. Each is a recording and a resynthesis of it, and its target follows by
rule from the change that was made.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture

from elocute.audio import load
from elocute.audio.recording import Samples
from elocute.batch import read_manifest
from elocute.logistic import sigmoid
from elocute.models import store
from elocute.prosody import imitation, timbre
from elocute.prosody.likeness import Points
from elocute.prosody.matching import phone_times
from elocute.prosody.syllables import Floats
from elocute.prosody.tracks import RATE
from elocute.training.prosody.readings import Sentence, sentences
from elocute.training.prosody.resynthesis import Voice

_GAUSSIANS = 64
_BANDS = 0, 0.04, 0.12, 0.25, 0.42, 0.62, 1  # of the way from a perfect match to none
# The change at which a target falls to 0, as a root mean square: octaves of duration, and
# semitones of formants.
_SCALES = {"rhythm": 0.95, "word_rhythm": 0.75, "formant_timbre": 3.5}
# The measures of a perfect match, and of none.
_ENDS = {"rhythm": (1, 0), "word_rhythm": (1, 0), "intonation": (1, 0), "formant_timbre": (0, 6)}


def rebuild(data: Path, output: Path) -> None:
    background = _background(data)
    native = list(sentences(data / "native/fit.jsonl", 5))
    arrays = {**background._asdict(), "timbre": _voice_curve(background, native)}
    random = np.random.default_rng(0)
    pairs = defaultdict(list)
    for sentence in native:
        reference = imitation.ModelReading(sentence.samples, sentence.text, sample_rate=RATE)
        for samples, targets in _resyntheses(sentence, random):
            measures = reference.measure(samples, RATE)[1].values
            for name in targets.keys() & measures.keys():
                pairs[name].append((measures[name], targets[name]))
    for name, (best, worst) in _ENDS.items():
        arrays[name] = _curve(np.array(pairs[name]), best, worst)
    store.save(output / imitation.FILE, imitation.KIND, {}, arrays)


def _background(data: Path) -> timbre.Mixture:
    """No reader of `native` is in it, so all of them can test it."""
    rows = [row for name in ("learners", "an4") for row in read_manifest(data / name / "fit.jsonl")]
    features = [timbre.voice_features(load(row.audio, None, RATE).samples) for row in rows[::3]]
    mixture = GaussianMixture(_GAUSSIANS, covariance_type="diag", tol=0.005, random_state=0)
    mixture.fit(np.hstack(features).T[::3].astype(float))
    return timbre.Mixture(mixture.weights_, mixture.means_, mixture.covariances_)


def _voice_curve(background: timbre.Mixture, native: list[Sentence]) -> Floats:
    """The sigmoid that gives the chance of one speaker, from even odds."""
    features = [timbre.voice_features(sentence.samples) for sentence in native]
    ratios, same = [], []
    for i, own in enumerate(features):
        voice = timbre.VoiceModel(background, own)
        ratios += [[voice.likelihood_ratio(other)] for other in features[:i]]
        same += [other.speaker == native[i].speaker for other in native[:i]]
    line = LogisticRegression(class_weight="balanced").fit(ratios, same)
    logits = np.linspace(-6, 6, 49)
    return np.stack([(logits - line.intercept_) / line.coef_[0], 100 * sigmoid(logits)])


def _resyntheses(
    sentence: Sentence, random: np.random.Generator
) -> Iterator[tuple[Samples, dict[str, float]]]:
    """Each is in a tempo and a key of its own, which must cost nothing."""
    voice, phones = Voice(sentence.samples), phone_times(sentence.words)
    lengths = np.array([len(word.phones) for word in sentence.words])
    firsts, durations = np.cumsum(lengths) - lengths, np.diff(phones)[:, 0]

    def target(name: str, changes: Floats) -> float:
        return 100 * max(0, 1 - float(np.mean(changes**2)) / _SCALES[name] ** 2)

    for strength in 0, *random.uniform(0, 1, 5):
        by_word = np.repeat(random.uniform(-1, 1, len(lengths)), lengths)
        mix = random.uniform(0, np.pi / 2)
        by_phone = random.uniform(-1, 1, len(phones))
        octaves = 1.9 * strength * (np.sin(mix) * by_word + np.cos(mix) * by_phone)
        factors = np.minimum(2 ** (octaves + random.uniform(-0.3, 0.3)), 3)  # Praat's limit
        tunes: list[Floats] = []

        def tune(times: Floats, old: Floats, strength: float = strength) -> Floats:
            marks = np.arange(0, voice.duration + 0.3, 0.3)
            wander = np.interp(times, marks, random.normal(0, old.std(), len(marks)))
            turn = strength * np.pi / 2
            new = (np.cos(turn) * old + np.sin(turn) * wander) * 2 ** (strength * random.normal())
            tunes[:] = old, new  # noqa: B023 - called before the next round
            return np.asarray(new + random.uniform(-3, 4))

        samples = voice.changed(np.column_stack([phones, factors]).tolist(), tune)
        words = np.add.reduceat(durations * factors, firsts) / np.add.reduceat(durations, firsts)
        changes = {"rhythm": np.log2(factors), "word_rhythm": np.log2(words)}
        targets = {name: target(name, logs - logs.mean()) for name, logs in changes.items()}
        kept = Points(tunes[0], tunes[1], 0).concordance()
        yield samples, {**targets, "intonation": 100 * max(kept, 0)}
    for shift in random.uniform(-4, 5, 2):
        yield voice.resized(2 ** (shift / 12)), {"formant_timbre": target("formant_timbre", shift)}


def _curve(pairs: Floats, best: float, worst: float) -> Floats:
    """[2, knots]: monotonic, through the mean target of each band of the measure."""
    bands = np.digitize((pairs[:, 0] - best) / (worst - best), _BANDS)
    means = [tuple(pairs[bands == band].mean(axis=0)) for band in range(1, len(_BANDS))]
    knots = np.array(sorted([(best, 100), (worst, 0), *means])).T
    return np.stack([knots[0], IsotonicRegression(increasing=best > worst).fit_transform(*knots)])
