"""Put back the accents that a text was typed without."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from elocute.errors import ModelError, TextError
from elocute.lexicon.g2p import Graphone, Guesser
from elocute.models.ngrams import END, START
from elocute.text.characters import fold_accents
from elocute.training.g2p import train_aligned
from elocute.training.language.index import ABSENT, Index, Model, build_index
from elocute.training.language.sentences import split_sentences, without_markup
from elocute.training.language.sources import Text, read_lines

_LINES_PER_BATCH = 4096
_BEAM = 16
_MAX_SPELLING_EXAMPLES = 100_000


class _Word(NamedTuple):
    line: int
    span: tuple[int, int]
    key: str


class Restorer:
    """Chooses among a bare word's accented forms by a language model of well-written text.

    With `guess`, a word that the model lacks takes the accents that the language's spelling
    suggests. Words that already have an accent stay as they are.
    """

    def __init__(self, model: Model, *, guess: bool = True) -> None:
        self._index = index = build_index(model)
        self._guess = guess
        self._forms: defaultdict[str, list[int]] = defaultdict(list)
        for number in np.argsort(-index.log_probabilities[0], kind="stable").tolist():
            self._forms[_bare(index.words[number].lower())].append(number)
        if all(_bare(word) == word for word in index.words):
            raise ModelError("the model has no accented word: estimate it from text that has them")

    def restore(self, text: str) -> str:
        """Change nothing but accents: "Fata sta in fata." becomes "Fata stă în față."."""
        return "".join(self._in_batches(iter(text.splitlines(keepends=True))))

    def restore_lines(self, text: Text) -> Iterator[str]:
        """Yield each line of a text of any size, restored."""
        return self._in_batches(read_lines(text))

    def _in_batches(self, lines: Iterator[str]) -> Iterator[str]:
        while batch := [unicodedata.normalize("NFC", n) for n in islice(lines, _LINES_PER_BATCH)]:
            sentences = [s for number, line in enumerate(batch) for s in _sentences(line, number)]
            words = [word for sentence in sentences for word in sentence]
            choices = {key: self._choices(key) for key in {word.key for word in words}}
            lattice = [[choices[word.key][0] for word in sentence] for sentence in sentences]
            letters = [list(line) for line in batch]
            for word, chosen in zip(words, _likeliest(self._index, lattice), strict=True):
                form, (first, last) = choices[word.key][1][chosen], word.span
                if form != word.key and len(form) == last - first:
                    for place, old, new in zip(range(first, last), word.key, form, strict=True):
                        if old != new:
                            capital = letters[word.line][place].isupper()
                            letters[word.line][place] = new.upper() if capital else new
            yield from map("".join, letters)

    def _choices(self, key: str) -> tuple[list[int], list[str]]:
        """The numbers of the word's forms in the model, and their spellings."""
        if _bare(key) != key:
            return self._index.number([key]).tolist(), [key]
        if numbers := self._forms.get(key):
            return numbers, [self._index.words[number].lower() for number in numbers]
        return [ABSENT], [self._guessed(key)]

    def _guessed(self, key: str) -> str:
        try:
            return "".join(self._speller.guess(key)) if self._guess else key
        except TextError:
            return key

    @cached_property
    def _speller(self) -> Guesser:
        """A G2P model whose phones are the accented letters."""
        known = (self._index.words[n].lower() for forms in self._forms.values() for n in forms)
        words = islice(known, _MAX_SPELLING_EXAMPLES)
        return train_aligned([[Graphone(_bare_letter(c), (c,)) for c in word] for word in words])


@cache
def _bare_letter(letter: str) -> str:
    return folded if len(folded := fold_accents(letter)) == 1 else letter


def _bare(word: str) -> str:
    """The word without accents, letter for letter."""
    return word if word.isascii() else "".join(map(_bare_letter, word))


def _sentences(line: str, number: int) -> Iterator[list[_Word]]:
    line, at = without_markup(line), 0
    for pieces in split_sentences(line):
        words = []
        for piece in pieces:
            at = line.index(piece.text, at)
            for key, (first, last) in zip(piece.words, piece.spans, strict=True):
                words.append(_Word(number, (at + first, at + last), key))
            at += len(piece.text)
        yield words


def _likeliest(index: Index, sentences: Sequence[Sequence[list[int]]]) -> list[int]:
    """Which choice each word takes. One beam search steps through all sentences together."""
    start, end = index.number([START, END]).tolist()
    slots = [choices for sentence in sentences for choices in (*sentence, [end])]
    sizes = np.array([len(choices) for choices in slots], np.intp)
    offsets = np.cumsum(sizes) - sizes
    candidates = np.array([number for choices in slots for number in choices], np.int32)
    lengths = np.array([len(sentence) + 1 for sentence in sentences], np.intp)
    closing = np.zeros(len(slots), bool)
    closing[np.cumsum(lengths) - 1] = True

    slot = np.cumsum(lengths) - lengths  # of each hypothesis: the word that it comes to next
    history = np.full((len(slot), 1), start, np.int32)
    score = np.zeros(len(slot))
    steps = []
    while len(slot):
        parent = np.repeat(np.arange(len(slot)), sizes[slot])
        choice = np.arange(len(parent)) - np.searchsorted(parent, parent)
        slot = slot[parent]
        ids = np.column_stack([history[parent], candidates[offsets[slot] + choice]])
        score = score[parent] + np.nan_to_num(index.score(ids).log_probabilities, neginf=0)
        history = ids[:, -max(index.order - 1, 1) :]
        # Of those with one history the best survives; of a sentence's survivors, the best few.
        kept = np.lexsort([-score, *history.T, slot])
        states = np.column_stack([slot, history])[kept]
        kept = kept[np.append(True, (states[1:] != states[:-1]).any(axis=1))]
        kept = kept[np.lexsort([-score[kept], slot[kept]])]
        rank = np.arange(len(kept)) - np.searchsorted(slot[kept], slot[kept])
        ended = closing[slot[kept]]
        winners, kept = kept[ended & (rank == 0)], kept[~ended & (rank < _BEAM)]
        steps.append((slot[kept], choice[kept], parent[kept], parent[winners]))
        slot, history, score = slot[kept] + 1, history[kept], score[kept]

    chosen = np.zeros(len(slots), np.intp)
    best = np.empty(0, np.intp)
    for slot, choice, parent, finished in reversed(steps):
        chosen[slot[best]] = choice[best]
        best = np.concatenate([parent[best], finished])
    return list(chosen[~closing].tolist())
