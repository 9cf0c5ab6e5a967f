"""A language's unfolding trees give what the same language gives as a compiled graph."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute import _engine
from engine.test_search import NOISE, PHONES, SENONES, SILENCE, UNPRUNED, Arc, Hmms, random_hmms

WEIGHT, WORD_PENALTY, SILENCE_PENALTY, NOISE_PENALTY, PHONE_PENALTY = 2.0, 1.5, 1.0, 3.0, 0.5
WEIGHTS = _engine.LanguageOptions(
    WEIGHT, WORD_PENALTY, SILENCE_PENALTY, NOISE_PENALTY, PHONE_PENALTY
)
HOMOPHONES = 0.1  # what breaking their ties may cost a sentence

pronunciations = st.lists(st.integers(0, SILENCE - 1), min_size=1, max_size=4)
lexicons = st.lists(st.lists(pronunciations, min_size=1, max_size=2), min_size=1, max_size=5)
generators = st.integers(0, 2**32).map(np.random.default_rng)


def vocabulary(lexicon):
    ways = [way for word in lexicon for way in word]
    phones = [phone for way in ways for phone in way]
    return _engine.Vocabulary(list(map(len, lexicon)), list(map(len, ways)), phones)


def log_probability(rng):
    return -int(rng.integers(0, 24)) / 8


def check(rng, lexicon, language, arcs, finals, nbest):
    """`arcs` and `finals` spell the language out, from state 0."""
    hmms, end = random_hmms(rng, int(rng.integers(1, 4)), rng.random() < 0.5).compile(), len(finals)
    spelled = [
        Arc(
            source,
            target,
            way,
            WEIGHT * weight - WORD_PENALTY - PHONE_PENALTY * (len(way) - 1),
            word,
        )
        for source, target, word, weight in arcs
        for way in lexicon[word]
    ]
    for state, final in enumerate(finals):
        spelled += [Arc(state, state, [SILENCE], -SILENCE_PENALTY)]
        spelled += [Arc(state, state, [NOISE], -NOISE_PENALTY)]
        spelled += [Arc(state, end, [], WEIGHT * final)] * (final > -np.inf)
    frames = int(rng.integers(1, 40))
    scorer = _engine.TableScorer(_engine.Frames(rng.normal(-5, 3, (SENONES, frames))))
    search = _engine.SearchOptions(*UNPRUNED, nbest)
    _, expected = _engine.search(_engine.Graph(hmms, spelled, end), scorer, 0, frames, search)

    decoder = _engine.Decoder(hmms, language, WEIGHTS, search, frames)
    decoder.advance(scorer, 0, frames // 3)
    decoder.advance(scorer, frames // 3, frames)
    words, hypotheses, complete = decoder.transcript()
    assert complete == bool(expected)
    if complete:
        scores = [[score for _, score in found] for found in (hypotheses, expected)]
        assert scores[0] == pytest.approx(scores[1], abs=HOMOPHONES * frames / 4 + 1e-3)
        assert [word[0] for word in words] == hypotheses[0][0]
        edges = [0, *(edge for word in words for edge in word[1:3]), frames]
        assert edges == sorted(edges)


@given(lexicons, generators, st.integers(1, 3), st.sampled_from([1, 4]))
def test_a_grammar_matches_its_compiled_graph(lexicon, rng, states, nbest):
    arcs = [
        (source, int(rng.integers(states)), word, log_probability(rng))
        for source, word in product(range(states), range(len(lexicon)))
        if (source, word) == (0, 0) or rng.random() < 0.6
    ]
    finals = [log_probability(rng) if rng.random() < 0.7 else -np.inf for _ in range(states)]
    language = _engine.Language(vocabulary(lexicon), *zip(*arcs, strict=True), finals, 0)
    check(rng, lexicon, language, arcs, finals, nbest)


@given(lexicons, generators, st.integers(1, 4), st.sampled_from([1, 4]))
def test_ngrams_match_their_compiled_graph(lexicon, rng, order, nbest):
    start, end = len(lexicon), len(lexicon) + 1
    model = {(word,): (log_probability(rng), log_probability(rng) + 1) for word in range(end + 1)}
    for n in range(2, order + 1):
        for history in [h for h in model if len(h) == n - 1 and end not in h][:6]:
            for word in rng.choice([*range(start), end], 2).tolist():
                model[*history, word] = log_probability(rng), log_probability(rng)
    builder = _engine.NGramBuilder(vocabulary([*lexicon, [], []]), start, end)
    for take in builder.count, builder.add:
        for ngram in sorted(model, key=lambda _: rng.random()):
            take([ngram], *np.array(model[ngram])[:, None])

    histories = {ngram[:-1] for ngram in model}

    def longest(words):
        return next(words[i:] for i in range(len(words) + 1) if words[i:] in histories)

    states = sorted(histories, key=lambda history: history != longest((start,)))
    arcs, finals = [], [-np.inf] * len(states)
    for source, history in enumerate(states):
        backoff = 0
        while True:
            for word in [w for w in range(end + 1) if (*history, w) in model and w != start]:
                weight = backoff + model[*history, word][0]
                if word == end:
                    finals[source] = max(finals[source], weight)
                else:
                    arcs.append((source, states.index(longest((*history, word))), word, weight))
            if not history:
                break
            backoff, history = backoff + model[history][1], longest(history[1:])
    check(rng, lexicon, builder.finish(), arcs, finals, nbest)


def plain_hmms():
    """One state per phone, whose senone is the phone."""
    hmm_of_context = np.broadcast_to(np.arange(PHONES)[:, None, None], (4, *[PHONES] * 3))
    return Hmms(hmm_of_context, np.arange(PHONES)[:, None], np.full((PHONES, 1, 2), -0.5)).compile()


def said(phones, frames=3, margin=40.0):
    return _engine.Frames(
        np.where(np.arange(PHONES)[:, None] == np.repeat(phones, frames), 0, -margin)
    )


def test_a_long_planted_text_survives_all_forgetting(rng):
    # Ten phones a word, with none twice in a row, and a silence after each.
    lexicon = {tuple(np.cumsum(rng.integers(1, 3, 10)) % 3) for _ in range(800)}
    lexicon, count = [[list(way)] for way in sorted(lexicon)], len(lexicon)
    builder = _engine.NGramBuilder(vocabulary(lexicon), -1, -1)
    pairs = np.unique(rng.integers(count, size=(20 * count, 2)), axis=0)
    for take in builder.count, builder.add:
        for ngrams in np.arange(count)[:, None], pairs:
            take(ngrams, np.full(len(ngrams), -1), np.zeros(len(ngrams)))
    text = rng.integers(count, size=300).tolist()
    table = said([phone for word in text for phone in [*lexicon[word][0], SILENCE]], 2, 10)
    search = _engine.SearchOptions(35, 300, 2)
    decoder = _engine.Decoder(plain_hmms(), builder.finish(), WEIGHTS, search, table.frames)
    decoder.advance(_engine.TableScorer(table), 0, table.frames)
    words, hypotheses, _ = decoder.transcript()
    assert [word[:3] for word in words] == [(w, 22 * i, 22 * i + 20) for i, w in enumerate(text)]
    assert hypotheses[0][0] == text != hypotheses[1][0]


@given(st.lists(pronunciations, min_size=1, max_size=30), generators)
def test_a_short_list_with_room_for_every_word_keeps_them_all(ways, rng):
    words, hmms = vocabulary([[way] for way in ways]), random_hmms(rng, 2, True).compile()
    table = _engine.Frames(rng.normal(-5, 3, (SENONES, 20)))
    kept = _engine.select_by_string(words, hmms, table, len(ways)).words()
    assert sorted(kept) == list(range(len(ways)))


def test_the_string_rule_keeps_the_word_that_was_said_and_its_neighbours():
    ways = [list(way) for n in (3, 4, 5) for way in product(range(3), repeat=n)]
    table = said([SILENCE, 2, 0, 1, 0, SILENCE])
    kept = _engine.select_by_string(vocabulary([[w] for w in ways]), plain_hmms(), table, 5).words()
    doubled = [[2, 2, 0, 1, 0], [2, 0, 0, 1, 0], [2, 0, 1, 1, 0], [2, 0, 1, 0, 0]]
    assert sorted(ways[word] for word in kept) == sorted([[2, 0, 1, 0], *doubled])


@pytest.mark.parametrize(
    ("rule", "reliable", "expected"),
    [
        ("FIRST", False, [1, 3, 4]),
        ("FIRST_OR_SECOND", False, [1, 2, 3, 4]),
        ("FIRST_TWO", False, [3, 4]),
        ("FIRST_THREE", False, [4]),
        ("FIRST_IF_RELIABLE", True, [1, 3, 4]),
        ("FIRST_IF_RELIABLE", False, [1, 2, 3, 4]),
    ],
)
def test_each_of_the_papers_rules_keeps_its_words(rule, reliable, expected):
    # All three phones score alike, so their means alone rank them: 1, then 2, then 0.
    words = vocabulary([[[0]], [[1]], [[2]], [[2, 1]], [[0, 1, 2]]])
    arguments = said([SILENCE, 0, 1, 2]), [0, -9, -5, 0, 0], [reliable] * PHONES, _engine.Rule[rule]
    assert sorted(_engine.select_by_trust(words, plain_hmms(), *arguments).words()) == expected


def test_the_phone_loop_hears_the_phones_with_their_own_scores():
    heard = _engine.hear_phones(plain_hmms(), said([SILENCE, 2, 0, NOISE, 1]))
    assert [segment[2:] for segment in heard] == [
        (2, 3, 6, -1.5),
        (0, 6, 9, -1.5),
        (1, 12, 15, -1.5),
    ]


@pytest.mark.parametrize(
    ("build", "complaint"),
    [
        (lambda: _engine.Vocabulary([2], [1], [0]), "more pronunciations"),
        (lambda: _engine.Vocabulary([1], [2], [0]), "do not match"),
        (lambda: _engine.Language(vocabulary([[[0]]]), [0], [0], [1], [0], [0], 0), "missing"),
        (lambda: _engine.Language(vocabulary([[[0]]]), [0], [0], [0], [np.nan], [0], 0), "number"),
        (lambda: _engine.NGramBuilder(vocabulary([[[0]]]), -1, -1).add([[0]], [0], [0]), "counted"),
    ],
)
def test_a_language_that_makes_no_sense_is_refused(build, complaint):
    with pytest.raises(ValueError, match=complaint):
        build()
