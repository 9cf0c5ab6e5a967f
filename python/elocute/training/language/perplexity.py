"""Measure how well a language model predicts a text."""

from collections.abc import Container
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from elocute.errors import TextError
from elocute.training.kneser_ney import BOUNDARY
from elocute.training.language.corpus import read_corpus
from elocute.training.language.index import UNKNOWN, Model, build_index
from elocute.training.language.sources import Text


@dataclass(frozen=True)
class Fit:
    """Perplexity and hits are over the known words and the ends of sentences."""

    sentences: int
    words: int
    perplexity: float
    unknown_rate: float  # the share of the words that the model lacks
    hits: tuple[float, ...]  # the shares whose longest n-gram in the model has 1, 2, ... words
    unknown: dict[str, int]  # how often each word that the model lacks occurs, commonest first

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def measure(
    model: Model, text: Text, *, vocabulary: Container[str] | None = None, as_is: bool = False
) -> Fit:
    """Measure a model, or its file, or with None the English one, on text that it has not seen.

    Perplexities compare only over the same words: those outside `vocabulary` count as unknown.
    """
    corpus = read_corpus(text, as_is)
    index = build_index(model)
    log_probabilities, lengths = index.score_text(corpus)
    stream = corpus.stream[1:]
    wanted = np.array(
        [w.lower() != UNKNOWN and (vocabulary is None or w in vocabulary) for w in corpus.words]
    )
    is_word = stream != BOUNDARY
    known = (lengths > 0) & (wanted[stream] | ~is_word)
    if not known[is_word].any():
        raise TextError(f"the model knows no word of the text, which starts {corpus.words[1]!r}")
    missed = np.bincount(stream[is_word & ~known])
    commonest = np.argsort(-missed, kind="stable")[: np.count_nonzero(missed)]
    hits = np.bincount(lengths[known], minlength=index.order + 1)[1:] / known.sum()
    return Fit(
        sentences=int((~is_word).sum()),
        words=int(is_word.sum()),
        perplexity=float(np.exp(-log_probabilities[known].mean(dtype=np.float64))),
        unknown_rate=float(missed.sum() / is_word.sum()),
        hits=tuple(hits.tolist()),
        unknown={corpus.words[number]: int(missed[number]) for number in commonest},
    )
