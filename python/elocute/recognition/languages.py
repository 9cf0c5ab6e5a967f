"""Compile what may be said (a list, a loop, a grammar or n-grams) for the engine."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from elocute import _engine
from elocute.cancellation import checkpoint
from elocute.errors import ModelError, TextError
from elocute.files import StrPath
from elocute.models.dictionary import Pronunciation
from elocute.models.loading import modification
from elocute.recognition.listener import Listener

MAX_PHONES, MAX_PRONUNCIATIONS = 255, 1 << 20


class Language(NamedTuple):
    """The engine's word numbers are places in `words`."""

    words: Sequence[str]
    vocabulary: _engine.Vocabulary
    compiled: _engine.Language
    unknown: tuple[str, ...] = ()  # words that cannot be said, and so are never recognised


def word_list(listener: Listener, words: Sequence[str], loop: bool) -> Language:
    """One of the words, or with `loop` any number of them."""
    return _flat(words, _vocabulary(listener, words, listener.lexicon.pronunciations), loop)


def phone_loop(listener: Listener) -> Language:
    """Any number of the model's phones."""
    phones = listener.model.speech_phones
    return _flat(phones, _vocabulary(listener, phones, lambda phone: [(phone,)]), True)


def grammar(listener: Listener, path: StrPath, rule: str | None) -> Language:
    """The sentences of a JSGF or FSG file."""
    from elocute.models.grammars import read_grammar
    from elocute.recognition.determinism import determinise

    written = read_grammar(path, rule)
    try:
        arcs, final_weights = determinise(written)
    except OverflowError:
        raise ModelError(f"the grammar {path} is too large or too ambiguous to compile") from None

    def pronounce(word: str) -> Sequence[Pronunciation]:
        try:
            return listener.lexicon.pronunciations(word)
        except TextError as error:
            line = next(arc.line for arc in written.arcs if arc.word == word)
            raise ModelError(f"{path}, line {line}: {error}") from None

    sources, targets, spoken, weights = zip(*arcs, strict=True)
    numbers = {word: number for number, word in enumerate(dict.fromkeys(spoken))}
    vocabulary = _vocabulary(listener, numbers, pronounce)
    words = [numbers[word] for word in spoken]
    compiled = _engine.Language(vocabulary, sources, targets, words, weights, final_weights, 0)
    return Language(list(numbers), vocabulary, compiled)


def ngrams(listener: Listener, path: StrPath | None) -> Language:
    """A back-off model, by default the English one."""
    from elocute.models.ngrams import END, START, read_ngrams

    model, unknown, marks = read_ngrams(path), [], {}

    def pronounce(word: str) -> Sequence[Pronunciation]:
        if word[:1] + word[-1:] in ("<>", "[]", "++"):  # a mark, such as <unk> or [NOISE]
            marks[word.lower()] = word
            return ()
        try:
            return listener.lexicon.pronunciations(word)
        except (TextError, ModelError):
            unknown.append(word)
            return ()

    vocabulary = _vocabulary(listener, model.words, pronounce)
    if 2 * len(unknown) >= len(model.words) - len(marks):
        raise ModelError(
            f"the dictionary lacks most words of the language model {path or '(English)'}: "
            "give an `lm`, a `grammar` or `words` in the acoustic model's language"
        )
    builder = _engine.NGramBuilder(
        vocabulary, *(model.words.index(marks[m]) if m in marks else -1 for m in (START, END))
    )
    for take in builder.count, builder.add:
        for order in range(1, model.order + 1):
            for chunk in model.chunks(order):
                checkpoint()
                take(*chunk)
    return Language(model.words, vocabulary, builder.finish(), tuple(unknown))


def shared_ngrams(*paths: StrPath | None) -> Language:
    """`ngrams` for a model, a dictionary and a language model, compiled once while they last."""
    files = tuple(None if path is None else Path(path).resolve() for path in paths)
    return _shared_ngrams(files, tuple(file and modification(file) for file in files))


@lru_cache(maxsize=2)
def _shared_ngrams(paths: tuple[Path | None, ...], _modifications: object) -> Language:
    model, dictionary, lm = paths
    return ngrams(Listener(model, dictionary), lm)


def _flat(words: Sequence[str], vocabulary: _engine.Vocabulary, loop: bool) -> Language:
    """Every word leads to state 0, where the sentence may end. A list starts from state 1."""
    start, count = int(not loop), len(words)
    weight = -math.log(count) if loop else 0
    compiled = _engine.Language(
        vocabulary,
        np.full(count, start),
        np.zeros(count),
        np.arange(count),
        np.full(count, weight),
        [0, -math.inf],
        start,
    )
    return Language(words, vocabulary, compiled)


def _vocabulary(
    listener: Listener, words: Iterable[str], pronounce: Callable[[str], Sequence[Pronunciation]]
) -> _engine.Vocabulary:
    model = listener.model
    number = {phone: model.phone_index[phone] for phone in model.speech_phones}.__getitem__
    variants, lengths, phones = array("i"), array("B"), array("B")
    for word in words:
        pronunciations = pronounce(word)
        variants.append(len(pronunciations))
        for pronunciation in pronunciations:
            if len(pronunciation) > MAX_PHONES:
                raise TextError(f"{word[:40]!r} is over the limit of {MAX_PHONES} phones")
            lengths.append(len(pronunciation))
            phones.extend(map(number, pronunciation))
        if len(lengths) > MAX_PRONUNCIATIONS:
            raise TextError(f"the words have over {MAX_PRONUNCIATIONS:,} pronunciations, the limit")
    return _engine.Vocabulary(variants, lengths, phones)
