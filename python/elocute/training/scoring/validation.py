"""Measure a rater on examples from speakers that it was not trained on."""

from collections.abc import Sequence

import numpy as np

from elocute.scoring.learned.method import flagged_words, is_off_script
from elocute.scoring.learned.rater import SENTENCE_OUTPUTS, Level, Ratings
from elocute.training.scoring.examples import Example

Predicted = tuple[Example, Ratings | None]


def agreement(predicted: Sequence[Predicted]) -> dict[str, float]:
    """Pearson's r on the learners' clean recordings. What gets no score counts as 0."""
    pairs: dict[str, list[tuple[float, float]]] = {}
    for example, rated in predicted:
        if (
            example.kind != "learners"
            or example.degraded
            or example.variant not in ("text", "phones")
        ):
            continue
        ratings = {level: np.zeros(target.size) for level, target in example.targets.items()}
        if rated and example.evidence:
            ratings = {level: np.array(values) for level, values in rated.items()}
            if is_off_script(rated):
                correct = np.logical_not(flagged_words(rated))
                lengths = np.diff(example.evidence.word_starts, append=len(ratings["phone"]))
                ratings["phone"] *= np.repeat(correct, lengths)
                ratings["word"] *= correct
                ratings["sentence"] *= 0
        level: Level = "phone" if example.variant == "phones" else "word"
        pairs.setdefault(level, []).extend(
            zip(ratings[level], example.targets[level][0], strict=True)
        )
        pairs[level] += [(0, rating) for rating in example.missed[level][0]]
        if level == "word":
            for i, name in enumerate(SENTENCE_OUTPUTS[:-1]):
                score = ratings["sentence"][i] * (example.completeness if name == "overall" else 1)
                pairs.setdefault(name, []).append((score, example.targets["sentence"][i, 0]))
    return {name: float(np.corrcoef(np.array(found).T)[0, 1]) for name, found in pairs.items()}
