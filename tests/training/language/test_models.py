"""Estimating, mixing and measuring n-gram models, against the formulas and pocketsphinx."""

import math
import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pocketsphinx import NGramModel

from elocute import Recognizer
from elocute.demo import AUDIO, PROMPT
from elocute.errors import OptionError, TextError
from elocute.models.ngrams import Chunk, NGramTables
from elocute.training.language import clean, estimate, interpolate, measure, read_ngrams, write_arpa
from elocute.training.language.index import build_index
from elocute.training.word_errors import count_errors

TEXTS = st.lists(st.text("abcd", min_size=1, max_size=6).map(" ".join), min_size=1, max_size=12)


def sample(words, size, seed=0):
    """Sentences whose words follow Zipf's law."""
    draw = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [" ".join(draw.choices(words, weights, k=draw.randint(1, 8))) for _ in range(size)]


def listed(model):
    return {
        tuple(model.words[i] for i in ids): (math.exp(p), math.exp(backoff))
        for n in range(1, model.order + 1)
        for chunk in model.chunks(n)
        for ids, p, backoff in zip(*chunk, strict=True)
    }


def probability(table, ngram):
    """The back-off rule as ARPA defines it."""
    if ngram in table or len(ngram) == 1:
        return table.get(ngram, (0, 1))[0]
    return table.get(ngram[:-1], (0, 1))[1] * probability(table, ngram[1:])


def assert_normalised(model):
    table = listed(model)
    for context in product(set(model.words) - {"</s>"}, repeat=model.order - 1):
        total = sum(probability(table, (*context, word)) for word in model.words)
        assert total == pytest.approx(1, abs=1e-4)


def test_bigrams_follow_chen_and_goodmans_formulas():
    text = sample([f"w{i}" for i in range(300)], 400)
    marked = [["<s>", *line.split(), "</s>"] for line in text]
    pairs = Counter((line[i], line[i + 1]) for line in marked for i in range(len(line) - 1))
    followed = Counter(word for _, word in pairs)

    def smoothed(counts, among, word, lower):
        n = Counter(among.values())
        y = n[1] / (n[1] + 2 * n[2])
        discount = [0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))]
        spare = sum(discount[min(count, 3)] for count in counts.values())
        return (counts[word] - discount[min(counts[word], 3)] + spare * lower) / counts.total()

    table = listed(estimate(text, 2))
    for before, word in product(["<s>", "w0", "w40"], followed):
        after = Counter({second: n for (first, second), n in pairs.items() if first == before})
        unigram = smoothed(followed, followed, word, 1 / len(followed))
        expected = smoothed(after, pairs, word, unigram)
        assert probability(table, (before, word)) == pytest.approx(expected, rel=1e-4)


@given(TEXTS, st.integers(1, 4), st.none() | st.integers(1, 30), st.none() | st.integers(1, 4))
def test_every_context_sums_to_one_however_small_or_pruned(text, order, max_ngrams, max_words):
    model = estimate(text, order, max_ngrams=max_ngrams, max_words=max_words)
    assert_normalised(model)
    assert sum(model.counts) <= max(max_ngrams or math.inf, len(model.words))


def test_words_outside_the_vocabulary_become_unk_and_unseen_ones_are_possible():
    table = listed(estimate(["a b c", "a c"], vocabulary=["A", "b", "never"]))
    assert {n[0] for n in table if len(n) == 1} == {"<s>", "</s>", "<unk>", "a", "b", "never"}
    assert ("a", "b", "<unk>") in table
    assert 0.01 < table["never",][0] < table["a",][0]
    assert set(estimate(["a b b c c c"], max_words=2).words) == {"<s>", "</s>", "<unk>", "b", "c"}


def test_text_is_cleaned_unless_taken_as_it_is():
    text = ["<s> Go, on. </s>"]
    assert set(estimate(text).words) == {"<s>", "</s>", "go", "on"}
    assert set(estimate(text, as_is=True).words) == {"<s>", "</s>", "Go,", "on."}


@pytest.mark.parametrize(
    ("text", "options", "error"),
    [
        (["a"], {"order": 0}, OptionError),
        (["a"], {"max_words": 0}, OptionError),
        (["a"], {"vocabulary": "words.txt"}, OptionError),
        (["a"], {"vocabulary": ["b"]}, TextError),
        (["...", ""], {}, TextError),
        ([["a", "b"]], {}, TextError),
        ("missing.txt", {}, TextError),
    ],
)
def test_what_cannot_be_estimated_is_refused(text, options, error):
    with pytest.raises(error):
        estimate(text, **options)


@pytest.mark.parametrize("order", [1, 2, 3, 4])
def test_perplexity_is_what_pocketsphinx_computes_from_our_file(order, tmp_path):
    words = list("abcdefghijkl")
    write_arpa(estimate(sample(words, 300), order), tmp_path / "our.arpa")
    peer, text = NGramModel.readfile(str(tmp_path / "our.arpa")), sample(words, 50, seed=1)
    logs = [
        peer.prob(marked[: last + 1][::-1][:order]) * math.log(1.0001)
        for marked in (["<s>", *line.split(), "</s>"] for line in text)
        for last in range(1, len(marked))
    ]
    expected = math.exp(-np.mean(logs))
    assert measure(tmp_path / "our.arpa", text).perplexity == pytest.approx(expected, rel=1e-3)


def test_hits_and_unknown_words_are_counted():
    fit = measure(estimate(["a b c"]), ["a b x c", "y x"])
    assert (fit.sentences, fit.words, fit.unknown_rate) == (2, 6, 0.5)
    assert list(fit.unknown.items()) == [("x", 2), ("y", 1)]
    assert fit.hits == (2 / 5, 2 / 5, 1 / 5)  # c, </s>; <s> a, c </s>; <s> a b
    assert measure(estimate(["a b c"]), ["a b c"], vocabulary={"a"}).unknown == {"b": 1, "c": 1}
    with pytest.raises(TextError, match="knows no word"):
        measure(estimate(["a"]), ["x"])


def test_an_ngram_is_found_although_its_prefix_was_pruned():
    def table(ids, logs):
        return Chunk(np.int32(ids), np.float32(logs), np.zeros(len(ids), np.float32))

    tables = [table([[0], [1], [2]], [-1, -2, -3]), table([[1, 2]], [-4]), table([[0, 1, 2]], [-5])]
    scores = build_index(NGramTables("abc", tables)).score(np.int32([[0, 1, 2], [2, 0, 1]]))
    assert [column.tolist() for column in scores] == [[-5, -2], [3, 1]]


@given(TEXTS, TEXTS, st.integers(1, 3), st.integers(1, 3), st.floats(0.01, 0.99))
def test_a_mixture_has_each_ngram_at_its_weighted_mean(first, second, order, other_order, weight):
    parts = estimate(first, order), estimate([s.replace("a", "e") for s in second], other_order)
    mixed = interpolate(*parts, weight=weight).model
    ours, theirs, table = *map(listed, parts), listed(mixed)
    assert table.keys() == ours.keys() | theirs.keys()
    for ngram, (found, _) in table.items():
        expected = weight * probability(ours, ngram) + (1 - weight) * probability(theirs, ngram)
        assert found == pytest.approx(expected, rel=1e-4)
    assert_normalised(mixed)


def test_tuning_finds_the_share_of_the_text_that_is_from_the_domain():
    domain, general = (estimate(sample(list(words), 300), 1) for words in ("abc", "xyz"))
    held_out = sample(list("abc"), 300, seed=1) + sample(list("xyz"), 700, seed=2)
    assert interpolate(domain, general, tune=held_out).weight == pytest.approx(0.3, abs=0.02)


def test_a_model_in_capitals_shares_its_words_with_one_in_lower_case():
    capitals = estimate(["GO ON"], as_is=True)
    assert len(interpolate(capitals, estimate(["go on"]), weight=0.5).model.words) == 4
    assert measure(capitals, ["Go on."]).hits == (0, 1 / 3, 2 / 3)


@pytest.mark.parametrize("options", [{}, {"weight": 1}, {"weight": 0.5, "tune": ["a"]}])
def test_a_mixture_needs_one_way_to_its_weight(options):
    with pytest.raises(OptionError):
        interpolate(estimate(["a"]), **options)


def test_the_small_task_s_model_is_nearly_uniform_over_its_words(data, corpus):
    model = read_ngrams(data / "an4/an4.lm")
    fit = measure(model, [row["text"] for row in corpus("an4/dev")])
    assert fit.perplexity == pytest.approx(len(model.words) - 1, rel=0.01)


def test_a_mixture_lets_the_recogniser_hear_words_that_the_general_model_lacks(tmp_path):
    general = estimate(["the cat sat on the mat", "it is a dog"])
    write_arpa(interpolate(estimate([PROMPT]), general, weight=0.3).model, tmp_path / "mixed.gz")
    heard = Recognizer(lm=tmp_path / "mixed.gz").recognize(AUDIO).text.split()
    (said,) = clean([PROMPT])
    assert count_errors(said.split(), heard).errors <= 1  # the demo has one wrong word
