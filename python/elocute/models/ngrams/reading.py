"""Tell a language model's format from its first bytes."""

from pathlib import Path

from elocute.compression import READ_ERRORS, unpacked
from elocute.errors import ModelError
from elocute.files import StrPath
from elocute.models.loading import english_folder
from elocute.models.ngrams.arpa import read_arpa
from elocute.models.ngrams.model import NGrams
from elocute.models.ngrams.trie import MAGIC, Trie


def read_ngrams(path: StrPath | None = None) -> NGrams:
    """The model in an ARPA file, plain or gzip, or a Sphinx binary one. By default, English."""
    path = english_folder() / "en-us.lm.bin" if path is None else Path(path)
    try:
        with path.open("rb") as raw:
            file = unpacked(raw)
            head = file.peek(64)[:64]
            if b"Darpa Trigram LM" in head:
                raise ModelError(
                    f"{path} is in Sphinx's old DMP format: convert it to ARPA with "
                    "pocketsphinx_lm_convert"
                )
            if not head.startswith(MAGIC):
                return read_arpa(file, path)
            if file is not raw:
                raise ModelError(f"{path} is a compressed binary model: unpack it first")
        return Trie(path)
    except READ_ERRORS as error:
        reason = getattr(error, "strerror", None) or error
        raise ModelError(f"cannot read the language model {path}: {reason}") from error
