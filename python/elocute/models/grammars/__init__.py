"""Read JSGF and Sphinx FSG grammars as finite-state graphs of words."""

from elocute.models.grammars.model import Arc, Grammar
from elocute.models.grammars.reading import read_grammar

__all__ = ["Arc", "Grammar", "read_grammar"]
