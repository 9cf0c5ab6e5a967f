"""The main calls under pytest-benchmark, whose saved runs show a change from commit to commit.

Its programs run one after another. The ratios in test_peers.py are steadier, since they take turns.
"""

from contextlib import closing

import pytest

from elocute.batch import read_manifest
from elocute.bench import contests
from elocute.bench.clips import read_clips

ROUNDS = 5
PROGRAMS = {
    "reading": ["pocketsphinx", "elocute align", "elocute score", "elocute nbest"],
    "mfcc": ["kaldi-native-fbank", "elocute"],
}


@pytest.fixture(scope="module")
def clips(data, subset):
    return read_clips(subset(read_manifest(data / "learners/dev.jsonl"), 100))[0]


@pytest.mark.usefixtures("one_core")
@pytest.mark.parametrize(("job", "name"), [(j, n) for j in PROGRAMS for n in PROGRAMS[j]])
def test_call(benchmark, clips, job, name):
    """Each round has its own share of the recordings, so no prompt has been seen before."""
    contest = getattr(contests, job)(clips)
    (entrant,) = (entrant for entrant in contest.entrants if entrant.name == name)
    shares = (contest.clips[first::ROUNDS] for first in range(ROUNDS))
    benchmark.group, benchmark.name = job, name
    with closing(entrant.start()) as driver:
        driver.attempt(contest.warm_up)
        benchmark.pedantic(lambda: list(map(driver.attempt, next(shares))), rounds=ROUNDS)
