"""pocketsphinx as a peer: its alignments and cepstra, for tests and benchmarks to compare with."""

from elocute.bench.clips import int16_samples
from elocute.bench.sphinx import SphinxAligner, sphinx_cepstra

__all__ = ["SphinxAligner", "int16_samples", "sphinx_cepstra"]
