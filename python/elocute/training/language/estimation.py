"""Estimate a back-off n-gram model from text, with modified Kneser-Ney smoothing."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from elocute.errors import OptionError, TextError
from elocute.models.ngrams import END, START, Chunk, NGrams, NGramTables
from elocute.text.characters import normalize
from elocute.training import kneser_ney
from elocute.training.kneser_ney import BOUNDARY, Trie
from elocute.training.language.corpus import Corpus, read_corpus
from elocute.training.language.index import NEVER, UNKNOWN
from elocute.training.language.sources import Text

MAX_ORDER = 9


def estimate(
    text: Text,
    order: int = 3,
    *,
    vocabulary: Iterable[str] | None = None,
    max_words: int | None = None,
    max_ngrams: int | None = None,
    as_is: bool = False,
) -> NGrams:
    """Model the text, which is first cleaned unless `as_is`.

    The model has the words of `vocabulary`, or else of the text, and of those the `max_words`
    commonest. The others become `<unk>`. `max_ngrams` keeps the n-grams that add most likelihood.
    """
    if not isinstance(order, int) or not 1 <= order <= MAX_ORDER:
        raise OptionError(f"order must be from 1 to {MAX_ORDER}, not {order!r}")
    for name, value in ("max_words", max_words), ("max_ngrams", max_ngrams):
        if value is not None and not (isinstance(value, int) and value > 0):
            raise OptionError(f"{name} must be a whole number above 0, not {value!r}")
    if isinstance(vocabulary, str) or not isinstance(vocabulary, Iterable | None):
        raise OptionError("vocabulary must be a collection of words, such as a dictionary")
    if vocabulary is not None:
        vocabulary = " ".join(vocabulary)
        vocabulary = (vocabulary if as_is else normalize(vocabulary).lower()).split()
    words, stream = _restrict(read_corpus(text, as_is), vocabulary, max_words)
    trie = kneser_ney.count(stream, len(words), order)
    probability = kneser_ney.smooth(trie)
    # One n-gram of the allowance is the unigram <s>, which the trie lacks.
    kept = kneser_ney.prune(trie, probability, max_ngrams - 1 if max_ngrams else len(probability))
    return NGramTables([*words, START], _tables(trie, probability, kept))


def _restrict(corpus: Corpus, vocabulary: Iterable[str] | None, max_words: int | None) -> Corpus:
    """Renumber the words that stay in sorted order, after the boundary."""
    times = dict(zip(corpus.words, np.bincount(corpus.stream).tolist(), strict=True))
    chosen = set(corpus.words if vocabulary is None else vocabulary) - {START, END, UNKNOWN}
    if chosen.isdisjoint(times):
        raise TextError("no word of the text is in the vocabulary")
    if max_words:
        chosen = set(sorted(chosen, key=lambda word: (-times.get(word, 0), word))[:max_words])
    if not chosen.issuperset(corpus.words[1:]):
        chosen.add(UNKNOWN)
    words = [END, *sorted(chosen)]
    numbers = {word: number for number, word in enumerate(words)}
    renumbered = np.array([numbers.get(w, numbers.get(UNKNOWN)) for w in corpus.words], np.int32)
    return Corpus(words, renumbered[corpus.stream])


def _tables(trie: Trie, probability: NDArray[np.float64], kept: NDArray[np.intp]) -> list[Chunk]:
    """The kept n-grams by order. A boundary that opens one becomes `<s>`, the last word."""
    backoff = kneser_ney.backoff_weights(
        trie.parent[kept], probability[kept], probability[trie.suffix[kept]], len(probability)
    )
    start = trie.levels[0].stop - 1
    tables = []
    for n, level in enumerate(trie.levels, start=1):
        nodes = kept[slice(*np.searchsorted(kept, [level.start, level.stop]))].copy()
        if not len(nodes):
            break
        logs = [np.log(values[nodes]).astype(np.float32) for values in (probability, backoff)]
        ids = np.empty((len(nodes), n), np.int32)
        for place in reversed(range(n)):
            ids[:, place], nodes[:] = trie.symbol[nodes], trie.parent[nodes]
        if n == 1:
            ids = np.arange(start + 1, dtype=np.int32)[:, None]
            logs = [np.append(logs[0], NEVER), np.append(logs[1], logs[1][BOUNDARY])]
            logs[1][BOUNDARY] = 0
        else:
            ids[ids[:, 0] == BOUNDARY, 0] = start
        tables.append(Chunk(ids, *logs))
    return tables
