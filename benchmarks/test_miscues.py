"""What the N-best method makes of words that were not said, and of those that were."""

import os
from statistics import fmean

import numpy as np
import pytest

from elocute import Scorer
from elocute.bench.clips import int16_samples

GOOD = 65  # the score at which level 4 starts


@pytest.mark.parametrize(("name", "count"), [("learners/dev", 250), ("native/dev", 60)])
def test_words_not_said(name, count, corpus, subset, table_row):
    """ELOCUTE_MODEL may name the folder of a trained or adapted English model."""
    scorer, rows = Scorer("nbest", model=os.environ.get("ELOCUTE_MODEL")), corpus(name)
    random, running = np.random.default_rng(0), [w for row in rows for w in row["text"].split()]
    own, other, unread, added, replaced = [], [], [], [], []
    for row in subset(rows, count):
        samples, words = int16_samples(row["audio"]), row["text"].split()
        stranger = rows[(rows.index(row) + 137) % len(rows)]["text"]
        at, extra = random.integers(len(words)), random.choice(running)

        def score(*parts, samples=samples):
            return scorer.score(samples, " ".join(parts), sample_rate=16000)

        if row.get("total", 10) >= 5:
            own.append(score(*words))
        other.append(score(stranger))
        unread += score(*words, stranger).words[len(words) :]
        if extra not in words:
            added.append(score(*words[:at], extra, *words[at:]).words[at])
            replaced.append(score(*words[:at], extra, *words[at + 1 :]).words[at])

    def shares(words):
        omitted = fmean(word.status == "omitted" for word in words)
        return f"{omitted:.1%}; {fmean(word.score >= GOOD for word in words):.1%}"

    def median_score(results):
        return f"median {np.median([r.scores.overall if r.scores else 0 for r in results]):.0f}"

    said, unsaid = ([word for result in some for word in result.words] for some in (own, other))
    cells = {
        "Readers": name,
        "Said": f"{shares(said)}; {median_score(own)}",
        "Skipped": shares(added),
        "After the reader stopped": shares(unread),
        "Another word said": shares(replaced),
        "Another text read": f"{shares(unsaid)}; {median_score(other)}",
    }
    table_row(f"Words omitted; scored {GOOD} or more", cells)
    assert fmean(word.score >= GOOD for word in unsaid + unread) < 0.02
