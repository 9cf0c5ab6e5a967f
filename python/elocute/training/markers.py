"""The marks that transcripts carry beside their words: <s>, <sil>, [noise], ++BREATH++, !SIL."""

import re

MARKER = re.compile(r"<[^\s<>]*>|\[[^\s\[\]]*\]|\+\+[^\s+]+\+\+|!SIL\b", re.IGNORECASE)


def without_markers(transcript: str) -> str:
    """Only what was said in words."""
    return MARKER.sub(" ", transcript)
