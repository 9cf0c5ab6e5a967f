"""Train word prominence from labelled words, and rebuild the shipped prosody weights."""
