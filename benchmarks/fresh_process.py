"""Jobs whose memory is measured, each in a process of its own (Linux). They print JSON."""

import json
import random
import sys
import time
from pathlib import Path

import elocute
from elocute import demo
from elocute.bench.probe import megabytes


def first():
    elocute.Scorer().score(demo.AUDIO, demo.PROMPT)
    return {"peak": megabytes("VmHWM")}


def long(audio, text):
    first()
    start = time.perf_counter()
    result = elocute.Scorer().score(audio, Path(text).read_text())
    rate = (time.perf_counter() - start) / result.duration
    return {"rate": rate, "peak": megabytes("VmHWM"), "overall": result.scores.overall}


def many(count):
    """Each prompt has a word read in the recording, a random word and a number."""
    from elocute.audio import load
    from elocute.models.loading import load_dictionary

    scorer, words = elocute.Scorer(), [word for word in load_dictionary() if word.isalpha()]
    samples, choices, resident = load(demo.AUDIO, None, 16000).samples[:12000], random.Random(0), {}
    for call in range(1, int(count) + 1):
        text = f"{' '.join(demo.PROMPT.split()[:2])} {choices.choice(words)} {call}"
        scorer.score(samples, text, sample_rate=16000)
        if call in (1000, 5000, 10000, 15000, int(count)):
            resident[call] = megabytes("VmRSS")
    return resident


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
