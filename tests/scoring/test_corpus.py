"""The default method on the dev speakers, whom nothing was trained or tuned on."""

import os
import statistics
from collections import defaultdict

import numpy as np
import pytest

import elocute
from audio_files import encode
from elocute.audio import load
from elocute.batch import read_manifest
from elocute.models.loading import load_dictionary
from elocute.training.agreement import evaluate

RATE = 16000
WHOLE = bool(os.environ.get("ELOCUTE_WHOLE_CORPUS"))  # or the slowest tests take even subsets


@pytest.fixture(scope="module")
def score_all():
    scorer = elocute.Scorer()

    def run(pairs, sample_rate=RATE):
        results = list(scorer.score_many(pairs, sample_rate=sample_rate))
        assert not [result for result in results if isinstance(result, elocute.Failure)]
        return results

    return run


def scored(rows, score_all):
    rows = [{**row, "samples": load(row["audio"], None, RATE).samples} for row in rows]
    results = score_all((row["samples"], row["text"]) for row in rows)
    return [{**row, "result": result} for row, result in zip(rows, results, strict=True)]


@pytest.fixture(scope="module")
def learners(corpus, score_all):
    return scored(corpus("learners/dev"), score_all)


@pytest.fixture(scope="module")
def natives(corpus, score_all):
    return scored(corpus("native/dev"), score_all)


@pytest.fixture(scope="module")
def vocabulary(corpus):
    """The words of read English, each with its pronunciations."""
    dictionary = load_dictionary()
    words = {word for row in corpus("native/fit") for word in row["text"].lower().split()}
    return {word: dictionary[word] for word in sorted(words) if word in dictionary}


@pytest.fixture(scope="module")
def some_natives(natives):
    return natives if WHOLE else natives[::2]


def overall(result):
    return result.scores.overall if result.scores else 0


def share(flags):
    return statistics.fmean(map(bool, flags))


def with_changed_word(natives, score_all, change):
    """Score each passage with one word changed by `change(word, random)`, where it can be."""
    random, trials = np.random.default_rng(0), []
    for row in natives:
        words = row["text"].lower().split()
        for at in random.permutation(len(words)):
            if changed := change(row["result"].words[at], random):
                trials.append((row, at, " ".join([*words[:at], changed, *words[at + 1 :]])))
                break
    results = score_all((row["samples"], text) for row, _, text in trials)
    return [
        (row["result"], result, at) for (row, at, _), result in zip(trials, results, strict=True)
    ]


def test_scores_agree_with_the_experts(data, figure):
    found = evaluate(elocute.Scorer(), read_manifest(data / "learners" / "dev.jsonl"))
    targets = {"phone": 0.66, "word": 0.63, "overall": 0.78, "fluency": 0.81, "prosody": 0.80}
    reached = {
        name: figure(f"r with the experts: {name}", getattr(found, name).r) for name in targets
    }
    assert (found.recordings, found.failures) == (500, {})
    assert [name for name in targets if reached[name] < targets[name]] == []


def test_native_readers_score_high_and_are_seldom_flagged(natives, figure):
    results = [row["result"] for row in natives]
    flagged = share(word.status != "correct" for result in results for word in result.words)
    assert figure("native readers: median overall", statistics.median(map(overall, results))) >= 88
    assert figure("native readers: share of words flagged", flagged) <= 0.03


def test_replacing_a_third_of_the_words_lowers_the_score(
    some_natives, vocabulary, score_all, figure
):
    random, pool = np.random.default_rng(0), list(vocabulary)

    def replaced(text):
        words = text.split()
        for at in random.permutation(len(words))[: round(len(words) / 3)]:
            words[at] = pool[random.integers(len(pool))]
        return " ".join(words)

    results = score_all((row["samples"], replaced(row["text"])) for row in some_natives)
    before = statistics.median(overall(row["result"]) for row in some_natives)
    fall = before - statistics.median(map(overall, results))
    figure("a third of the words replaced: share off script", share(not r.scores for r in results))
    assert figure("a third of the words replaced: fall of the median", fall) >= 25


def test_one_wrong_phone_is_flagged_and_named(natives, vocabulary, score_all, figure):
    dictionary, frames = load_dictionary(), defaultdict(list)
    for word, (phones, *others) in vocabulary.items():
        for i in range(0 if others else len(phones)):
            frames[(*phones[:i], None, *phones[i + 1 :])].append(word)

    def minimal_pair(word, random):
        said, right = [phone.phone for phone in word.phones], dictionary.get(word.text.lower(), ())
        near = [
            other for i in range(len(said)) for other in frames[(*said[:i], None, *said[i + 1 :])]
        ]
        near = [other for other in near if right and vocabulary[other][0] not in right]
        return near and near[random.integers(len(near))]

    flagged, named, neighbours = [], [], []
    for before, after, at in with_changed_word(natives, score_all, minimal_pair):
        flagged.append(after.words[at].status != "correct")
        for old, new in zip(before.words[at].phones, after.words[at].phones, strict=True):
            if old.phone == new.phone:
                neighbours.append(old.score - new.score)
            elif flagged[-1]:
                named.append(new.heard == old.phone)
    assert figure("one phone swapped: share flagged", share(flagged)) >= 0.7
    assert (
        figure("one phone swapped: share of those with the real phone named", share(named)) >= 0.5
    )
    assert (
        figure("one phone swapped: mean fall of the word's other phones", np.mean(neighbours)) <= 15
    )


def test_an_unrelated_word_is_flagged(some_natives, vocabulary, score_all, figure):
    pool = list(vocabulary)
    trials = with_changed_word(
        some_natives, score_all, lambda _, random: pool[random.integers(len(pool))]
    )
    flagged = share(after.words[at].status != "correct" for _, after, at in trials)
    assert figure("unrelated word: share flagged", flagged) >= 0.95


def test_a_word_added_to_the_prompt_is_omitted(some_natives, score_all, figure):
    running_text = [word for row in some_natives for word in row["text"].split()]

    def with_another_before(word, random):
        """Drawn from running text, so that short words are as common as in real prompts."""
        return f"{running_text[random.integers(len(running_text))]} {word.text}"

    trials = with_changed_word(some_natives, score_all, with_another_before)
    omitted = share(after.words[at].status == "omitted" for _, after, at in trials)
    assert figure("added word: share omitted", omitted) >= 0.9


def test_another_sentence_is_off_script_and_the_right_one_is_not(learners, score_all, figure):
    others = np.roll([row["text"] for row in learners], 137)
    results = score_all(
        (row["samples"], str(text)) for row, text in zip(learners, others, strict=True)
    )
    found = share(result.status == "off_script" for result in results)
    mistaken = share(row["result"].status == "off_script" for row in learners if row["total"] >= 5)
    assert figure("another sentence: share off script", found) >= 0.95
    assert figure("own sentence rated 5 or more: share off script", mistaken) <= 0.01


def after_room_noise(samples):
    """Low-pitched noise at -55 dB of full scale."""
    noise = np.convolve(np.random.default_rng(0).standard_normal(10 * RATE), 0.8 ** np.arange(30))
    return np.concatenate([noise / noise.std() * 10 ** (-55 / 20), samples]).astype(np.float32)


COPIES = {
    "-30 dB": (lambda x: encode(x * 10 ** (-30 / 20)), 3),
    "Opus": (lambda x: encode(x, kind="ogg"), 3),
    "MP3": (lambda x: encode(x, kind="mp3"), 3),
    "10 s of room noise first": (lambda x: encode(after_room_noise(x)), 3),
    "8 kHz": (lambda x: encode(load(x, RATE, 8000).samples, 8000), 6),
}


@pytest.mark.parametrize("name", COPIES)
def test_the_channel_hardly_moves_the_score(learners, score_all, name, figure):
    (copy, allowed), rows = COPIES[name], learners if WHOLE else learners[::2]
    results = score_all(((copy(row["samples"]), row["text"]) for row in rows), None)
    moves = [
        abs(overall(row["result"]) - overall(result))
        for row, result in zip(rows, results, strict=True)
    ]
    assert figure(f"{name}: mean absolute change of overall", np.mean(moves)) <= allowed
