"""Tell a whole reading from a partial one."""

from elocute.results import Status


def status_of(last: int, said: int, words: int) -> Status:
    """From the number of the last word that was said, how many were, and how many the text has."""
    return "partial" if words - last > 2 or said < 0.75 * words else "ok"
