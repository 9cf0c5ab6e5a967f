"""What a service pays: start-up, threads, long passages and memory. These only report figures."""

import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest

import elocute
from audio_files import encode
from elocute import demo

RATE = 16000
JOBS = Path(__file__).with_name("fresh_process.py")


def seconds_of(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def in_fresh_process(*arguments):
    command = [sys.executable, JOBS, *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def median_wall_time(*arguments):
    def run():
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    return statistics.median(seconds_of(run) for _ in range(5))


def test_start_up(figure):
    figure("s, Python and `import elocute`", median_wall_time("-c", "import elocute"))
    figure("s, process start to first score and exit", median_wall_time(JOBS, "first"))
    figure(
        "s, `elocute score`", median_wall_time("-m", "elocute", "score", demo.AUDIO, demo.PROMPT)
    )
    figure("MB at peak, first score", in_fresh_process("first")["peak"])


def test_two_threads(sentences, figure):
    scorer = elocute.Scorer()

    def with_threads(count):
        with ThreadPoolExecutor(count) as pool:
            return seconds_of(
                lambda: list(
                    pool.map(lambda pair: scorer.score(*pair, sample_rate=RATE), sentences)
                )
            )

    with_threads(2)
    figure(
        "x, two threads over one",
        statistics.median(with_threads(1) / with_threads(2) for _ in range(3)),
    )


@pytest.mark.usefixtures("one_core")
def test_files_and_batches(corpus, sentences, figure, tmp_path):
    scorer = elocute.Scorer()
    files = [(row["audio"], row["text"]) for row in corpus("learners/dev")]
    runs = {
        "samples": lambda: [scorer.score(*pair, sample_rate=RATE) for pair in sentences],
        "FLAC files": lambda: [scorer.score(*pair) for pair in files],
        "score_many on FLAC files": lambda: list(scorer.score_many(files, output=tmp_path / "out")),
    }
    for name, run in runs.items():
        figure(f"ms per sentence, {name}", 1000 * seconds_of(run) / len(files))


@pytest.mark.parametrize("minutes", [10, 60])
def test_long_passage(sentences, passages, minutes, figure, tmp_path):
    chosen, endless = [], cycle(passages)
    while sum(len(samples) for samples, _ in chosen) < minutes * 60 * RATE:
        chosen.append(next(endless))
    audio, text = tmp_path / "long.wav", tmp_path / "long.txt"
    audio.write_bytes(encode(np.concatenate([samples for samples, _ in chosen])))
    text.write_text(" ".join(words for _, words in chosen))

    scorer = elocute.Scorer()
    short = seconds_of(lambda: [scorer.score(*pair, sample_rate=RATE) for pair in sentences])
    short /= sum(len(samples) for samples, _ in sentences) / RATE
    found = in_fresh_process("long", audio, text)
    figure(f"x the time per second of short sentences, {minutes} minutes", found["rate"] / short)
    figure(f"MB at peak, {minutes} minutes", found["peak"])
    figure(f"overall score, {minutes} minutes", found["overall"])


def test_memory_over_many_prompts(figure):
    for calls, megabytes in in_fresh_process("many", 20000).items():
        figure(f"MB resident after {calls} different prompts", megabytes)
