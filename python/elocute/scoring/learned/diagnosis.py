"""Say what was heard in the place of each poor phone."""

from itertools import pairwise

import numpy as np

from elocute.models.acoustic import AcousticModel
from elocute.scoring.learned.evidence import Evidence

_POOR = 60  # a phone's score
_LEFT_OUT = 35  # only under this score may a phone be declared missing
# A poor phone is named as itself, said with an accent, if it still leads its rivals by this much.
_BENEFIT_OF_DOUBT = 10.0


def diagnose(
    model: AcousticModel, evidence: Evidence, scores: list[int], flagged: list[bool]
) -> list[int | None]:
    """Per phone, the number of the phone that was heard, or None if it was left out.

    A flagged word's worst phone counts as poor, so that the learner has a sound to fix. A word's
    best phone is never left out, since the word was said.
    """
    heard: list[int | None] = evidence.expected.tolist()
    speech = np.array([model.phone_index[phone] for phone in model.speech_phones])
    bounds = pairwise([*evidence.word_starts.tolist(), len(scores)])
    for (start, stop), is_flagged in zip(bounds, flagged, strict=True):
        ranked = sorted(range(start, stop), key=scores.__getitem__)
        for i in ranked:
            if scores[i] >= _POOR and not (is_flagged and i == ranked[0]):
                break
            rivals = evidence.rivals[i].copy()
            rivals[evidence.expected[i]] = -_BENEFIT_OF_DOUBT
            best = int(speech[rivals[speech].argmax()])
            nothing_fits_best = max(rivals[-1], rivals[model.silence]) > max(rivals[best], 0)
            heard[i] = (
                None if nothing_fits_best and scores[i] < _LEFT_OUT and i != ranked[-1] else best
            )
    return heard
