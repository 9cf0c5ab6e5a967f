"""The pipes to Kaldi's programs, with a stand-in. The benchmarks check the real ones' answers."""

import os
import sys

import numpy as np
import pytest

from elocute import ElocuteError
from elocute.bench import kaldi
from elocute.bench.race import Clip, Entrant, race

# It answers each binary matrix with itself, after 0.05 s of work, and starts slowly.
ECHO = """
import struct, sys, time
def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
work(0.3)
while head := sys.stdin.buffer.read(len(b"clip \\0BFM ") + 10):
    _, rows, _, columns = struct.unpack("<bibi", head[-10:])
    body = sys.stdin.buffer.read(4 * rows * columns)
    work(0.05)
    sys.stdout.buffer.write(head + body)
    sys.stdout.flush()
"""
FEATURES = Clip(np.arange(60_000, dtype=np.float32).reshape(-1, 3), 1)


@pytest.fixture
def run_as_kaldi(tmp_path, monkeypatch):
    def run(script):
        program = tmp_path / kaldi.LIKELIHOODS
        program.write_text(f"#!{sys.executable}\n{script}")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        entrant = Entrant("Kaldi", lambda: kaldi.KaldiLikelihoods(tmp_path / "model"))
        return race([entrant], [FEATURES] * 2, FEATURES)[0]

    return run


def test_the_programs_own_time_counts_and_its_start_does_not(run_as_kaldi):
    for seconds, outcome in run_as_kaldi(ECHO):
        assert 0.04 < seconds < 0.3
        assert np.array_equal(outcome, FEATURES.values)


def test_a_program_that_stops_is_quoted(run_as_kaldi):
    with pytest.raises(ElocuteError, match="gmm-compute-likes stopped: no model"):
        run_as_kaldi("raise SystemExit('no model')")
