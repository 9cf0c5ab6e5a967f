"""Say what was heard in the place of each poor phone."""

from elocute.scoring.learned.evidence import Evidence

_POOR = 60  # a phone's score
_LEFT_OUT = 35  # only under this score may a phone be declared missing


def diagnose(evidence: Evidence, scores: list[int], flagged: list[bool]) -> list[int | None]:
    """Per phone, the number of the phone that was heard, or None if it was left out.

    A flagged word's worst phone counts as poor, so that the learner has a sound to fix. A word's
    best phone is never left out, since the word was said.
    """
    heard: list[int | None] = list(evidence.expected)
    starts = evidence.word_starts
    for start, stop, is_flagged in zip(starts, [*starts[1:], len(scores)], flagged, strict=True):
        ranked = sorted(range(start, stop), key=scores.__getitem__)
        for i in ranked:
            if scores[i] >= _POOR and not (is_flagged and i == ranked[0]):
                break
            left_out = evidence.absent[i] and scores[i] < _LEFT_OUT and i != ranked[-1]
            heard[i] = None if left_out else evidence.likeliest[i]
    return heard
