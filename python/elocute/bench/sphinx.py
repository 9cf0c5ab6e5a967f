"""Drive pocketsphinx. No other module imports its code. A decoder serves one thread."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pocketsphinx import Config, Decoder

from elocute.bench.race import Clip, Driver

Pronunciations: TypeAlias = Mapping[str, Sequence[Sequence[str]]]

# Its second pass, over a flat lexicon, costs time and does not always mend errors.
NO_FLAT_PASS = {"fwdflat": False}
# The low insertion probability keeps it to one word, and makes it faster.
ONE_WORD = {**NO_FLAT_PASS, "wip": 1e-12}
HURRIED = {"wip": 1e-25}  # faster still, for a few more errors
_BEAMS = "beam", "wbeam", "pbeam", "lpbeam", "lponlybeam", "fwdflatbeam", "fwdflatwbeam"


class Span(NamedTuple):
    """A word or a phone, with its times in seconds."""

    name: str
    start: float
    end: float
    phones: tuple["Span", ...] = ()


class SphinxAligner(Driver):
    """Word and phone alignment as pocketsphinx documents it, in two passes.

    It is told the pronunciations in `extra` of the words that its dictionary lacks.
    """

    def __init__(self, extra: Pronunciations | None = None, **settings: Any) -> None:
        self._decoder = Decoder(lm=None, bestpath=False, loglevel="FATAL", **settings)
        missing = {word: ways for word, ways in (extra or {}).items() if not self.knows(word)}
        for name, phones in _entries(missing):
            self._decoder.add_word(name, phones, False)

    def __call__(self, clip: Clip) -> list[Span] | None:
        return self.align(clip.values, " ".join(clip.words))

    def knows(self, text: str) -> bool:
        """Whether its dictionary has every word."""
        return all(map(self._decoder.lookup_word, text.lower().split()))

    def align(self, samples: NDArray[np.int16], text: str) -> list[Span] | None:
        """The words without the pauses, or None if it finds no alignment."""
        decoder = self._decoder
        try:
            decoder.set_align_text(text.lower())
            _decode(decoder, samples)
            decoder.set_alignment()
            _decode(decoder, samples)
        except RuntimeError:
            return None
        rate = decoder.config["frate"]

        def span(entry: Any, phones: tuple[Span, ...] = ()) -> Span:
            end = entry.start + entry.duration
            return Span(entry.name.partition("(")[0], entry.start / rate, end / rate, phones)

        return [
            span(word, tuple(map(span, word)))
            for word in decoder.get_alignment()
            if not word.name.startswith(("<", "[", "+"))
        ]


class SphinxRecognizer(Driver):
    """Its n-gram search. `width` multiplies the logarithm of each default beam."""

    def __init__(self, width: float = 1, **settings: Any) -> None:
        config = Config(loglevel="FATAL", **settings)
        for name in _BEAMS:
            config[name] **= width
        self._decoder = Decoder(config)

    def __call__(self, clip: Clip) -> str:
        _decode(self._decoder, clip.values)
        found = self._decoder.hyp()
        return str(found.hypstr).replace("_", " ") if found else ""


def word_list_settings(entries: Pronunciations, folder: Path) -> dict[str, Any]:
    """Write a list as a uniform unigram model, which it searches faster than a grammar."""
    words = {entry.replace(" ", "_"): ways for entry, ways in entries.items()}
    dictionary, model = folder / "list.dict", folder / "list.arpa"
    write_dictionary(words, dictionary)
    unigrams = "".join(f"{-math.log10(len(words)):.4f} {word}\n" for word in words)
    header = f"\\data\\\nngram 1={len(words) + 2}\n\n\\1-grams:\n-99 <s>\n0 </s>\n"
    model.write_text(f"{header}{unigrams}\n\\end\\\n", "utf-8")
    return {"dict": str(dictionary), "lm": str(model), **ONE_WORD}


def write_dictionary(words: Pronunciations, path: Path) -> None:
    """It loads very slowly if most of its dictionary's words are not in the language model."""
    path.write_text("".join(f"{word} {phones}\n" for word, phones in _entries(words)), "utf-8")


def sphinx_cepstra(samples: NDArray[np.int16], model: Path) -> NDArray[np.float32]:
    """The [frames, 13] cepstra under the settings in a model's folder."""
    with TemporaryDirectory() as folder:
        decoder = Decoder(hmm=str(model), lm=None, dict=None, mfclogdir=folder, loglevel="FATAL")
        decoder.set_align_text("<sil>")
        _decode(decoder, samples)
        (log,) = Path(folder).iterdir()
        return np.fromfile(log, ">f4", offset=4).reshape(-1, 13)


def _entries(words: Pronunciations) -> list[tuple[str, str]]:
    return [
        (f"{word}({number})" if number > 1 else word, " ".join(phones))
        for word, ways in words.items()
        for number, phones in enumerate(ways, 1)
    ]


def _decode(decoder: Decoder, samples: NDArray[np.int16]) -> None:
    decoder.start_utt()
    decoder.process_raw(samples.tobytes(), full_utt=True)
    decoder.end_utt()
