"""Read the words of a word list or a pronunciation dictionary."""

import re

from elocute.errors import TextError
from elocute.files import StrPath
from elocute.text.characters import normalize
from elocute.training.language.sources import read_lines

_FIRST_FIELD = re.compile(r'\s*"?(?!#|//)([^\s,;"(]+)')


def read_vocabulary(path: StrPath) -> set[str]:
    """The first word of each line that is not a comment, in lower case."""
    fields = map(_FIRST_FIELD.match, read_lines(path))
    if not (words := {normalize(field[1]).lower() for field in fields if field}):
        raise TextError(f"the vocabulary {path} has no words")
    return words
