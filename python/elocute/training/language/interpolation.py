"""Mix a domain's language model with a general one, into one back-off model."""

import math
from typing import NamedTuple

import numpy as np

from elocute.errors import OptionError, TextError
from elocute.models.ngrams import START, NGrams, NGramTables
from elocute.training.kneser_ney import BOUNDARY, backoff_weights
from elocute.training.language.corpus import Corpus, read_corpus
from elocute.training.language.index import NEVER, Index, Model, build_index, joined
from elocute.training.language.sources import Text

_LEAST_SHARE = 0.001  # so that tuning never costs either model its words
_HALVINGS = 20


class Mixture(NamedTuple):
    model: NGrams
    weight: float  # the domain's share


def interpolate(
    domain: Model,
    general: Model = None,
    *,
    weight: float | None = None,
    tune: Text | None = None,
    as_is: bool = False,
) -> Mixture:
    """Give `weight` to the domain's model, and the rest to the general one, by default English.

    In place of a weight, `tune` takes domain text that neither model has seen.
    """
    if (weight is None) == (tune is None):
        raise OptionError("give either a weight or held-out text to tune it on")
    if weight is not None and not 0 < weight < 1:
        raise OptionError(f"weight must be above 0 and below 1, not {weight!r}")
    corpus = None if tune is None else read_corpus(tune, as_is)
    parts = build_index(domain), build_index(general)
    if corpus is not None:
        weight = _best_weight(*parts, corpus)
    assert weight is not None
    return Mixture(_mix(*parts, weight), weight)


def _best_weight(domain: Index, general: Index, corpus: Corpus) -> float:
    """The likelihood is concave in the weight, so bisection finds where its slope is zero."""
    ours, theirs = (
        np.exp(part.score_text(corpus).log_probabilities, dtype=float) for part in (domain, general)
    )
    known = ours + theirs > 0
    if not known[corpus.stream[1:] != BOUNDARY].any():
        raise TextError("neither model knows any word of the text to tune on")
    gain, base = (ours - theirs)[known], theirs[known]
    low, high = _LEAST_SHARE, 1 - _LEAST_SHARE
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if (gain / (base + middle * gain)).sum() > 0 else (low, middle)
    return round(low, 4)


def _mix(domain: Index, general: Index, weight: float) -> NGrams:
    """Every n-gram of either model has the mixed probability. Back-offs are then derived anew."""
    mixed = _union(general, domain)
    numbers = [
        np.array([part.numbers.get(word, -1) for word in mixed.words], np.int32)
        for part in (domain, general)
    ]
    tables = []
    for n in range(1, mixed.order + 1):
        tables.append(table := mixed.table(n))
        table.log_probabilities[:] = np.logaddexp(
            math.log(weight) + domain.score(numbers[0][table.ids]).log_probabilities,
            math.log1p(-weight) + general.score(numbers[1][table.ids]).log_probabilities,
        )
        table.log_probabilities[table.ids[:, -1] == mixed.numbers.get(START)] = NEVER
        table.backoffs[:] = 0
        if n > 1:
            own = np.exp(table.log_probabilities, dtype=float)
            shorter = np.exp(mixed.score(table.ids[:, 1:]).log_probabilities, dtype=float)
            contexts, above = mixed.keys[n - 1] // len(mixed.words), tables[-2].backoffs
            above[:] = np.log(backoff_weights(contexts, own, shorter, len(above)))
    return NGramTables(mixed.words, tables)


def _union(*parts: Index) -> Index:
    words = list(dict.fromkeys(word for part in parts for word in part.words))
    numbers = {word: number for number, word in enumerate(words)}
    renumbered = [np.array([numbers[word] for word in part.words], np.int32) for part in parts]
    tables = []
    for n in range(1, max(part.order for part in parts) + 1):
        own = ((p.table(n), new) for p, new in zip(parts, renumbered, strict=True) if n <= p.order)
        tables.append(joined((table._replace(ids=new[table.ids]) for table, new in own), n))
    return Index(words, tables)
