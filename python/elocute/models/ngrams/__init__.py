"""Read and write back-off n-gram language models."""

from elocute.models.ngrams.model import END, START, Chunk, NGrams, NGramTables
from elocute.models.ngrams.reading import read_ngrams
from elocute.models.ngrams.writing import write_arpa

__all__ = ["END", "START", "Chunk", "NGramTables", "NGrams", "read_ngrams", "write_arpa"]
