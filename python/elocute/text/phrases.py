"""List the phrases that a token can be read as."""

from collections.abc import Callable

from elocute.text.characters import normalize
from elocute.text.tokens import Token


def phrases(token: Token, known: Callable[[str], bool]) -> list[str]:
    """Lower-case words with spaces between them, the commonest reading first."""
    word = normalize(token.text).lower()
    return [word if known(word) else word.replace("-", " ")]
