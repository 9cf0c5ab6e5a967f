"""Prosody on a share of the corpora. benchmarks/test_prosody.py takes the whole of them."""

import pytest

import elocute
import prosody_trials as trials


@pytest.mark.parametrize(("name", "every"), [("native/dev", 20), ("learners/dev", 5)])
def test_pitch_agrees_with_praat(corpus, name, every):
    rows = [row for row in corpus(name) if row.get("age", 0) <= 15][::every]
    gross, found, confirmed = trials.pitch_agreement(map(trials.samples_of, rows))
    assert gross <= 0.03
    assert min(found, confirmed) >= 0.9


def test_each_change_moves_its_own_score(corpus):
    scores = trials.imitation_scores(corpus("pairs/dev")[:40], ["itself"])
    trials.check_imitation(scores, lambda _, value: value)


def test_timbre_tells_readers_apart(corpus):
    readers, rate = trials.timbre_error_rate(corpus("native/fit") + corpus("native/dev"), 4)
    assert readers == 22
    assert rate <= 0.05


def test_the_emphasised_word_ranks_first(corpus):
    assert trials.emphasis_found(corpus("pairs/dev")[::3], [(6, 1.4, 4)]) >= 0.9


def test_native_readers_raise_few_alarms(corpus):
    scorer = elocute.Scorer()
    results = [scorer.score(row["audio"], row["text"]) for row in corpus("pairs/dev")[1::2]]
    judged = [w.stress for r in results for w in r.words if w.stress and w.stress.risk]
    assert len(judged) > 150
    assert sum(stress.heard != stress.expected for stress in judged) <= 0.02 * len(judged)
    assert sum(result.delivery.monotone for result in results) <= 0.1 * len(results)
