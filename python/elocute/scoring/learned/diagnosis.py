"""Say what was heard in the place of each poor phone."""

import numpy as np

from elocute.models.acoustic import AcousticModel
from elocute.recognition.listener import Mark
from elocute.scoring.learned.evidence import Evidence

_POOR = 60  # a phone's score
_LEFT_OUT = 35  # only under this score may a phone be declared missing
# A poor phone is named as itself, said with an accent, if it still leads its rivals by this much.
_BENEFIT_OF_DOUBT = 10.0


def mark_phones(
    model: AcousticModel, evidence: Evidence, scores: list[int], flagged: list[bool]
) -> list[Mark]:
    """A flagged word's worst phone counts as poor, so that the learner has a sound to fix."""
    expected = evidence.expected.tolist()
    marks = list(map(Mark, scores, expected))
    poor = {i for i, score in enumerate(scores) if score < _POOR}
    starts = [*evidence.word_starts.tolist(), len(scores)]
    poor.update(
        min(range(starts[i], starts[i + 1]), key=scores.__getitem__)
        for i, flag in enumerate(flagged)
        if flag
    )
    if not poor:
        return marks
    speech = np.array([model.phone_index[phone] for phone in model.speech_phones])
    for i in poor:
        rivals = evidence.rivals[i].copy()
        rivals[expected[i]] = -_BENEFIT_OF_DOUBT
        best = int(speech[rivals[speech].argmax()])
        missing = scores[i] < _LEFT_OUT and max(rivals[-1], rivals[model.silence]) > max(
            rivals[best], 0
        )
        marks[i] = Mark(0, None) if missing else Mark(scores[i], best)
    return marks
