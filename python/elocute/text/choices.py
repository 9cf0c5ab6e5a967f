"""Combine the readings of a token's parts, without letting their number explode."""

from collections.abc import Sequence

MAX_READINGS = 16


def join(*parts: str | Sequence[str]) -> list[str]:
    """Phrases made of one choice from each part, those of early choices first.

    >>> join(["", "the"], "fifth", "of")
    ['fifth of', 'the fifth of']
    """
    ranked = [(0, "")]
    for part in parts:
        choices = [part] if isinstance(part, str) else part
        longer = [
            (rank + index, f"{phrase} {choice}".strip())
            for rank, phrase in ranked
            for index, choice in enumerate(choices)
        ]
        ranked = sorted(longer, key=lambda entry: entry[0])[:MAX_READINGS]
    return [phrase for _, phrase in ranked]
