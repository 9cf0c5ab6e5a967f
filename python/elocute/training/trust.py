"""Measure how well each phone usually scores, which recTrust needs to compare phones."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

import numpy as np

from elocute import _engine
from elocute.models.acoustic import AcousticModel
from elocute.recognition.graphs import Segment


def measure_phones(
    model: AcousticModel, utterances: Iterable[tuple[_engine.Frames, Sequence[str]]]
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Run the phone loop on each utterance's features, and match what it hears with the phones.

    Per phone of the model, this gives the mean log likelihood per frame where it was rightly
    recognised, and the share of its recognitions that were right.
    """
    hmms = model.plain_hmms
    total, right, heard = np.zeros((3, len(model.phones)))
    for features, phones in utterances:
        table = _engine.MixtureScorer(model.mixtures, features).score_all(hmms.senones)
        path = list(map(Segment._make, _engine.hear_phones(hmms, table)))
        np.add.at(heard, [segment.phone for segment in path], 1)
        names = [model.phones[segment.phone] for segment in path]
        for first, _, size in SequenceMatcher(None, names, phones, False).get_matching_blocks():
            for segment in path[first : first + size]:
                total[segment.phone] += segment.score / (segment.end - segment.start)
                right[segment.phone] += 1
    # A phone that was never right gets the mean of all.
    means = np.where(right, total / np.maximum(right, 1), total.sum() / max(right.sum(), 1))
    return tuple(means.tolist()), tuple((right / np.maximum(heard, 1)).tolist())
