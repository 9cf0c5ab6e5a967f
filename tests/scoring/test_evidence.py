"""The engine's evidence agrees with the plain formulas that the shipped fusion was trained on."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from elocute import _engine, demo
from elocute.audio import load
from elocute.recognition.listener import Listener
from elocute.recognition.prompt import Prompt
from elocute.scoring.learned.ear import Ear, shipped_frame_model
from elocute.scoring.learned.evidence import BINS, count_speech, gather

SAMPLES = load(demo.AUDIO, None, 16000).samples
HALF = len(SAMPLES) // 2
PAUSED = np.concatenate([SAMPLES[:HALF], np.zeros(16000, np.float32), SAMPLES[HALF:]])
READINGS = {
    "a wrong vowel": (SAMPLES, demo.PROMPT),
    "wrong words": (SAMPLES, "We can seat the big gold moon in the kitchens now and then"),
    "a pause": (PAUSED, demo.SAID),
    "an excused pause": (PAUSED, demo.SAID.replace(" ", ", ")),
    "a repetition": (np.concatenate([SAMPLES[:HALF], SAMPLES]), demo.SAID),
    "one word among others": (SAMPLES, "see"),
}


def listen(samples, text):
    listener = Listener()
    ear = Ear(listener, shipped_frame_model())
    script = ear.plan(Prompt(text))
    observation = listener.hear(samples, 16000, ear.normalisation).observation
    return listener.model, script, ear.listen(script, observation)


@pytest.fixture(scope="module", params=READINGS)
def reading(request):
    return listen(*READINGS[request.param])


def posteriors(model, hearing, phone):
    return np.exp(hearing.log_posteriors.array[phone * model.states :][: model.states]).sum(axis=0)


def rivals(model, hearing):
    """Per segment: the network's and the mixtures' scores, and the leads if the bounds may move."""
    path = hearing.trail.path
    phones, bounds = [s.phone for s in path], [*(s.start for s in path), path[-1].end]
    spans = np.diff(bounds)[:, None]
    neural, mixture = (
        _engine.rival_scores(table, model.states, phones, bounds, 0)[:, :-1] / spans
        for table in (hearing.log_posteriors, hearing.mixture_ratios)
    )
    own = np.arange(len(path)), phones
    fitting = np.where(neural[own] > -5, phones, -1)
    loose = _engine.rival_scores(hearing.log_posteriors, model.states, fitting, bounds, 8)
    loose = np.maximum(loose - loose[own][:, None], -200)
    return dict(zip(path, zip(neural, mixture, loose, strict=True), strict=True))


def standing(scores, own):
    margins = np.delete(scores, own) - np.float64(scores[own])
    odds = np.exp(np.minimum(margins, 40)).sum()
    return np.arcsinh(scores[own] / 2) + 1, np.arcsinh(-margins.max() / 2), np.log1p(odds) / 4


def shares(scores):
    weights = np.exp(scores.astype(float) / 2)
    return 2 * weights / weights.sum()


def pauses(script, takes):
    between = [
        max(0, b.start - a.end - 60 * script.tokens[a.word].pause) for a, b in pairwise(takes)
    ]
    return np.array([0, *between, 0])


def said(hearing):
    return [segment for take in hearing.trail.takes for segment in take.segments]


def loudness(hearing, segment):
    return np.maximum(hearing.observation.loudness[segment.start : segment.end], -40).mean()


def test_each_phones_features_match_the_formulas(reading):
    model, script, hearing = reading
    takes, scores = hearing.trail.takes, rivals(model, hearing)
    typical = np.log([s.end - s.start for s in said(hearing)]).mean()
    rows, histograms = [], []
    for word, take in enumerate(takes):
        for position, s in enumerate(take.segments):
            (neural, mixture, loose), frames = scores[s], s.end - s.start
            expected = posteriors(model, hearing, s.phone)[s.start : s.end]
            histograms.append(np.histogram(np.minimum(expected, 1), BINS, (0, 1))[0])
            row = [
                *standing(neural, s.phone),
                *standing(mixture, s.phone),
                *standing(loose / 8, s.phone)[1:],
                np.arcsinh(loose[-1] / 8),
                max(s.score / frames, -15) / 3,
                np.log(expected.max() + 1e-3) / 2,
                np.log(frames) - 2.3,
                np.log(frames) - typical,
                loudness(hearing, s) / 10 + 1,
                position == 0,
                position == len(take.segments) - 1,
                np.log(len(take.segments)) - 1,
                *np.log1p(pauses(script, takes)[word : word + 2] / 5),
                *histograms[-1] / frames,
                *np.eye(len(neural))[s.phone],
                *shares(neural),
                *shares(mixture),
            ]
            rows.append(row)
    evidence = gather(*reading)
    assert_allclose(evidence.phones, rows, atol=1e-4)
    assert_allclose(evidence.histograms, histograms)
    assert evidence.expected == [s.phone for s in said(hearing)]


def test_the_sentences_features_match_the_formulas(reading):
    _, script, hearing = reading
    trail = hearing.trail
    frames = np.array([s.end - s.start for s in said(hearing)])
    gaps, words, reached = pauses(script, trail.takes), len(trail.takes), trail.takes[-1].word + 1
    speech, paused = frames.sum(), gaps.sum()
    inserted, repeated = (sum(s.end - s.start for s in x) for x in (trail.inserted, trail.repeated))
    expected = [
        2 * np.log(frames.mean() / 11),
        2 * np.log((speech + paused) / len(frames) / 13),
        4 * paused / (speech + paused),
        2 * np.sum(gaps > 15) / words,
        4 * np.sum(gaps > 45) / words,
        np.log1p(np.sqrt(gaps @ gaps / words) / 10),
        5 * np.log(frames).std() - 2.5,
        np.std([loudness(hearing, s) for s in said(hearing)]) / 4 - 2,
        4 * inserted / (speech + inserted),
        4 * repeated / (speech + repeated),
        4 * (1 - words / reached),
        2 * (1 - reached / len(script.tokens)),
        np.log(min(len(frames), 40) / 18),
    ]
    assert_allclose(gather(*reading).sentence, expected, atol=1e-4)


def test_the_likeliest_sound_is_the_best_rival_of_both_models(reading):
    model, _, hearing = reading
    scores, evidence = rivals(model, hearing), gather(*reading)
    speech = [model.phone_index[phone] for phone in model.speech_phones]
    for s, likeliest, absent in zip(said(hearing), *evidence[-2:], strict=True):
        _, mixture, loose = scores[s]
        fits = loose[:-1] + 0.4 * (mixture - mixture[s.phone]) * (s.end - s.start)
        fits[s.phone] = -10
        assert likeliest == speech[fits[speech].argmax()]
        assert absent == (max(loose[-1], fits[model.silence]) > max(fits[likeliest], 0))


def test_speech_needs_both_energy_and_the_networks_word(reading):
    model, _, hearing = reading
    speech = (posteriors(model, hearing, model.silence) < 0.1) & (hearing.observation.speech > 0.5)
    for start, end in (0, 10**6), (40, 90), (7, 7):
        assert count_speech(model, hearing, start, end) == speech[start:end].sum()


def test_a_trail_that_does_not_fit_the_recording_is_refused():
    model, script, hearing = listen(SAMPLES, demo.SAID)
    trail, short = hearing.trail, listen(SAMPLES[:HALF], demo.SAID)[2]
    for wrong, complaint in [
        (short._replace(trail=trail), "does not lie in the table"),
        (hearing._replace(observation=short.observation), "do not match"),
        (hearing._replace(trail=trail._replace(path=trail.path[:3])), "off the path"),
        (hearing._replace(trail=trail._replace(path=[])), "off the path"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            gather(model, script, wrong)
