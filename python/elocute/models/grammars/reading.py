"""Tell a grammar's format from its content."""

import re
from pathlib import Path

from elocute.errors import ModelError, OptionError
from elocute.files import StrPath
from elocute.models.grammars.expansion import expand
from elocute.models.grammars.fsg import parse_fsg
from elocute.models.grammars.jsgf import parse_jsgf
from elocute.models.grammars.model import Grammar, trim
from elocute.models.grammars.source import read_source

_FSG = re.compile(r"(?:\s|#.*)*+FSG_BEGIN", re.IGNORECASE)


def read_grammar(path: StrPath, rule: str | None = None) -> Grammar:
    """Read a JSGF or FSG file. JSGF starts at `rule`, or else at the first public rule."""
    path = Path(path)
    text = read_source(path)
    if not _FSG.match(text):
        grammar = trim(*expand(parse_jsgf(text, path), rule))
    elif rule is None:
        grammar = trim(*parse_fsg(text, path))
    else:
        raise OptionError(f"{path} is an FSG grammar, which has no rules to choose from")
    if grammar is None:
        raise ModelError(f"the grammar {path} allows no sentence: no words lead from start to end")
    return grammar
