"""The figures of docs/prosody.md, and the speed of pitch beside Praat's."""

import time
from functools import partial

import numpy as np
import parselmouth
import pytest
from sklearn.linear_model import Ridge

import elocute
import prosody_trials as trials
from elocute.prosody.analyst import Analyst

RATE = 16000
STRENGTHS = {"slight": (4, 1.25, 2.5), "clear": (6, 1.4, 4), "strong": (9, 1.6, 6)}
TRACKERS = {
    "Praat": lambda samples, _: parselmouth.Sound(samples / 32768, RATE).to_pitch(0.01),
    "elocute": lambda samples, _: elocute.pitch(samples, sample_rate=RATE),
}


def test_pitch_speed(race, sentences):
    race("sentences: pitch", TRACKERS, sentences)


@pytest.mark.parametrize("kind", ["sentences", "passages"])
def test_share_of_a_scores_time(request, monkeypatch, figure, kind):
    spent, describe = [], Analyst.describe

    def timed(*arguments):
        start, found = time.process_time(), describe(*arguments)
        spent.append(time.process_time() - start)
        return found

    monkeypatch.setattr(Analyst, "describe", timed)
    scorer, inputs = elocute.Scorer(), request.getfixturevalue(kind)[::3]
    start = time.process_time()
    for samples, text in inputs:
        scorer.score(samples, text, sample_rate=RATE)
    figure(f"{kind}: prosody's share of a score", sum(spent) / (time.process_time() - start))
    seconds = sum(len(samples) for samples, _ in inputs) / RATE
    figure(f"{kind}: prosody's ms per second of audio", 1000 * sum(spent) / seconds)


@pytest.mark.parametrize("name", ["native/dev", "learners/dev"])
def test_pitch_against_praat(corpus, figure, name):
    rows = [row for row in corpus(name) if row.get("age", 0) <= 15]
    gross, found, confirmed = trials.pitch_agreement(map(trials.samples_of, rows))
    figure(f"{name}: our voiced frames that Praat confirms", confirmed)
    assert figure(f"{name}: pitch over 20% from Praat's", gross) <= 0.03
    assert figure(f"{name}: Praat's voiced frames found", found) >= 0.9


def test_imitation(corpus, figure):
    trials.check_imitation(trials.imitation_scores(corpus("pairs/dev")), figure)


def test_timbre(corpus, figure):
    readers, rate = trials.timbre_error_rate(corpus("native/fit") + corpus("native/dev"), 12)
    assert figure(f"timbre: equal error rate over {readers} readers", rate) <= 0.05


@pytest.mark.parametrize(
    ("name", "every", "function_words"),
    [("pairs", 1, False), ("pairs", 1, True), ("learners", 2, False), ("native", 3, False)],
)
def test_emphasis(corpus, figure, name, every, function_words):
    rows = corpus(f"{name}/dev")[::every]
    shares = trials.emphasis_found(rows, STRENGTHS.values(), function_words)
    kind = "function" if function_words else "content"
    for strength, share in zip(STRENGTHS, shares, strict=True):
        figure(f"{name}: {kind} word ranked first, {strength} emphasis", share)


def test_native_alarms(corpus, figure):
    scorer = elocute.Scorer()
    for name in "native/dev", "pairs/dev":
        results = [scorer.score(row["audio"], row["text"]) for row in corpus(name)]
        judged = [w.stress for r in results for w in r.words if w.stress and w.stress.risk]
        figure(f"{name}: long words flagged", np.mean([s.heard != s.expected for s in judged]))
        figure(f"{name}: monotone", np.mean([r.delivery.monotone is True for r in results]))


def test_whether_a_second_stage_would_help(corpus, figure):
    """Correct each dev speaker's scores by a ridge regression fitted to the other dev speakers."""
    rows, scorer = corpus("learners/dev"), elocute.Scorer()
    pairs = [(row, r) for row in rows if (r := scorer.score(row["audio"], row["text"])).scores]
    features = np.array([_prosodic_features(result) for _, result in pairs], float)
    features = (features - features.mean(axis=0)) / features.std(axis=0)
    speakers = np.array([row["speaker"] for row, _ in pairs])
    for name, column in ("fluency", "fluency"), ("prosody", "prosodic"):
        scores, marks = np.array(
            [(getattr(r.scores, name), 10 * row[column]) for row, r in pairs]
        ).T
        corrected = scores.astype(float)
        for own in map(partial(np.equal, speakers), set(speakers)):
            ridge = Ridge(300, fit_intercept=False).fit(features[~own], (marks - scores)[~own])
            corrected[own] += ridge.predict(features[own])
        figure(f"{name}: r as shipped", np.corrcoef(scores, marks)[0, 1])
        figure(f"{name}: r with a second stage", np.corrcoef(corrected, marks)[0, 1])


def _prosodic_features(result):
    own = result.delivery
    risks = [word.stress.risk or 0 for word in result.words if word.stress]
    prominences = [word.prominence for word in result.words if word.prominence is not None]
    paused = sum(pause.end - pause.start for pause in own.pauses)
    sizes = own.words_per_minute, own.articulation_rate, len(own.pauses), paused, own.pitch_range
    return [
        *np.log1p([size or 0 for size in sizes]),
        bool(own.monotone),
        *(np.mean(risks), max(risks), np.mean(prominences), np.std(prominences)),
    ]
