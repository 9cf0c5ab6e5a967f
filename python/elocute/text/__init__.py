"""Split a prompt into words, and list the ways in which English reads each of them aloud."""

from elocute.text.tokens import Token, tokenize

__all__ = ["Token", "tokenize"]
