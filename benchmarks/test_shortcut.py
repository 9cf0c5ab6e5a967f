"""Cucu's Tables 5.14, 5.18 and 5.19 on `words/dev`: beams, short lists, and the three steps."""

import time
from dataclasses import replace

import numpy as np
import pytest

from elocute import Recognizer
from elocute.audio import load
from elocute.models.loading import load_dictionary
from elocute.recognition.shortcut import BY_STRING, RULES, Shortcut

RATE = 16000
BEAMS = (30, 300), (40, 500), (50, 700), (60, 1000), (70, 1500), (80, 2500), (120, 8000)
pytestmark = pytest.mark.usefixtures("one_core")


@pytest.fixture(scope="module")
def spoken(corpus):
    return [(load(row["audio"], None, RATE).samples, row["text"]) for row in corpus("words/dev")]


@pytest.fixture(scope="module", params=["1,000", "10,000", "all"])
def words(request, data, spoken):
    """A size's name and its words. The smallest has those spoken and others, evenly spread."""
    listed = (data / "words/vocabulary.txt").read_text(encoding="utf-8").split()
    said = {text for _, text in spoken}
    others = [word for word in listed if word not in said]
    spread = np.linspace(0, len(others) - 1, 1000 - len(said), dtype=int)
    sizes = {"1,000": sorted([*said, *(others[i] for i in spread)]), "10,000": listed}
    return request.param, sizes.get(request.param) or list(load_dictionary())


def sound_alike(recognizer, first, second):
    ways = recognizer.listener.lexicon.pronunciations
    return bool(first) and not set(ways(first)).isdisjoint(ways(second))


def test_beams_and_steps(words, spoken, figure):
    size, entries = words
    recognizer = Recognizer(words=entries, search="three-step", units="mixed")
    mixed = recognizer.decoding
    units = {"triphones": mixed.units[:1], "phones": mixed.units[1:], "mixed": mixed.units}
    one_step = replace(mixed, shortcut=None, units=units["triphones"])
    trials = {
        f"one step, beam {beam}, {most} active": replace(one_step, beam=beam, max_active=most)
        for beam, most in BEAMS
    }
    for name, hmms in units.items():
        trials[f"one step, {name}"] = replace(one_step, units=hmms)
        trials[f"three steps, {name}"] = replace(mixed, units=hmms)

    # Each recording goes through every trial in turn, so a change in the machine's pace hits all.
    errors, seconds = np.zeros((2, len(trials)))
    for samples, text in spoken:
        for i, recognizer.decoding in enumerate(trials.values()):
            start = time.process_time()
            heard = recognizer.recognize(samples, sample_rate=RATE).text
            seconds[i] += time.process_time() - start
            errors[i] += not sound_alike(recognizer, heard, text)
    for name, wrong, taken in zip(trials, errors, seconds, strict=True):
        figure(f"% errors, {size} words, {name}", 100 * wrong / len(spoken))
        figure(f"ms per word, {size} words, {name}", 1000 * taken / len(spoken))


def test_short_lists(words, spoken, figure):
    size, entries = words
    recognizer = Recognizer(words=entries)
    decoding, listener = recognizer.decoding, recognizer.listener
    heard = [listener.hear(samples, RATE, recognizer.normalisation) for samples, _ in spoken]
    scorers = [decoding.scorer(take.observation.features) for take in heard]
    for rule in [*RULES, BY_STRING]:
        shortcut = Shortcut(listener.model, decoding.language, rule)
        lists = [np.unique(shortcut.shortlist(scorer).words()) for scorer in scorers]
        kept = [entries.index(text) in ids for ids, (_, text) in zip(lists, spoken, strict=True)]
        figure(f"words kept, {size} words, {rule}", np.mean(list(map(len, lists))))
        figure(f"% recall, {size} words, {rule}", 100 * np.mean(kept))
