"""How words are pronounced: dictionaries, callers' own entries and guesses from spelling."""

from elocute.lexicon.lexicon import Lexicon, Reading, SpokenWord

__all__ = ["Lexicon", "Reading", "SpokenWord"]
