"""Benavides' method: a word is well said if it holds its own against words that sound like it."""

from elocute.scoring.nbest.method import NBestMethod

__all__ = ["NBestMethod"]
