"""Measure a rater on examples from speakers that it was not trained on."""

from collections.abc import Sequence

import numpy as np

from elocute.scoring.learned.method import OFF_SCRIPT, PASS_MARK
from elocute.scoring.learned.rater import SENTENCE_OUTPUTS, ByLevel, Level
from elocute.training.scoring.examples import Example

Predicted = tuple[Example, ByLevel | None]


def agreement(predicted: Sequence[Predicted]) -> dict[str, float]:
    """Pearson's r on the learners' clean recordings. What gets no score counts as 0."""
    pairs: dict[str, list[tuple[float, float]]] = {}
    for example, ratings in predicted:
        if (
            example.kind != "learners"
            or example.degraded
            or example.variant not in ("text", "phones")
        ):
            continue
        if ratings is None:
            ratings = {level: np.zeros_like(target) for level, target in example.targets.items()}
        elif example.evidence and ratings["sentence"][-1, 0] > OFF_SCRIPT:
            correct = ratings["word"] >= PASS_MARK / 100
            lengths = np.diff(example.evidence.word_starts, append=ratings["phone"].shape[1])
            ratings = {
                "phone": ratings["phone"] * np.repeat(correct, lengths),
                "word": ratings["word"] * correct,
                "sentence": 0 * ratings["sentence"],
            }
        level: Level = "phone" if example.variant == "phones" else "word"
        pairs.setdefault(level, []).extend(
            zip(ratings[level][0], example.targets[level][0], strict=True)
        )
        pairs[level] += [(0, rating) for rating in example.missed[level][0]]
        if level == "word":
            for i, name in enumerate(SENTENCE_OUTPUTS[:-1]):
                score = ratings["sentence"][i, 0] * (
                    example.completeness if name == "overall" else 1
                )
                pairs.setdefault(name, []).append((score, example.targets["sentence"][i, 0]))
    return {name: float(np.corrcoef(np.array(found).T)[0, 1]) for name, found in pairs.items()}
