"""Write language models in the ARPA text format."""

from collections.abc import Iterator

import numpy as np

from elocute.cancellation import checkpoint
from elocute.compression import write_blocks
from elocute.files import StrPath
from elocute.models.ngrams.arpa_lines import format_lines
from elocute.models.ngrams.model import NGrams


def write_arpa(model: NGrams, path: StrPath) -> None:
    """Write the model atomically, compressed if the name ends in .gz."""
    write_blocks(_blocks(model), path)


def _blocks(model: NGrams) -> Iterator[bytes]:
    words = [f"{word} ".encode() for word in model.words]
    spellings, starts = b"".join(words), np.cumsum([0, *map(len, words)], dtype=np.int64)
    yield b"\\data\\\n"
    yield from (b"ngram %d=%d\n" % pair for pair in enumerate(model.counts, start=1))
    for n in range(1, model.order + 1):
        yield b"\n\\%d-grams:\n" % n
        for chunk in model.chunks(n):
            checkpoint()
            yield format_lines(chunk, spellings, starts, n < model.order)
    yield b"\n\\end\\\n"
