"""An output survives kills, notices changes and never harms another file."""

import io
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from batch.stand_ins import Shout, many_rows, output_at, rows_of, shout, shouts
from elocute.batch import Output, Row, numbered, run
from elocute.errors import ManifestError
from elocute.results import Result


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.jsonl"


def texts_run(rows, path, settings="loud"):
    """Run the batch, and return the texts that were not resumed."""
    called = []

    def work(audio, text):
        called.append(text)
        return shout(audio, text)

    assert list(run(work, rows, jobs=1, output=output_at(path, settings))) == shouts(rows)
    return called


def stored(path):
    lines = map(json.loads, path.read_text().splitlines())
    return [(line["id"], line.get("text", line.get("error"))) for line in lines]


def test_a_run_cut_at_any_byte_resumes_to_the_same_file(path):
    rows = rows_of("é", "b")
    texts_run(rows, path)
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        assert texts_run(rows, path) == ["é", "b"][whole[:size].count(b"\n") :]
        assert path.read_bytes() == whole


KILLED = """
import multiprocessing, sys, time
from concurrent.futures import ProcessPoolExecutor
from batch.stand_ins import many_rows, output_at, slow_shout
from elocute.batch import run
pool = ProcessPoolExecutor(2, multiprocessing.get_context("fork"))
batch = run(slow_shout, many_rows(200), executor=pool, output=output_at(sys.argv[1]))
for _ in range(50):
    next(batch)
print("midway", flush=True)
time.sleep(60)
"""


def test_a_killed_run_resumes_even_while_its_workers_linger(path):
    rows = many_rows(200)
    with subprocess.Popen(
        [sys.executable, "-c", KILLED, path],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as child:
        try:
            assert child.stdout.readline() == b"midway\n"
            with pytest.raises(ManifestError, match="another run"):
                texts_run(rows, path)
            child.kill()
            child.wait()
            assert texts_run(rows, path) == [row.text for row in rows[50:]]
        finally:
            os.killpg(child.pid, signal.SIGKILL)
    assert stored(path) == [(row.id, row.text.upper()) for row in rows]


def test_a_second_run_in_the_same_process_is_refused_until_the_first_ends(path):
    first = run(shout, rows_of("a", "b"), output=output_at(path))
    next(first)
    with pytest.raises(ManifestError, match="another run"):
        texts_run(rows_of("a", "b"), path)
    first.close()
    assert texts_run(rows_of("a", "b"), path) == ["b"]


def test_failed_rows_are_retried_and_their_lines_replaced(path):
    def flaky(audio, text):
        return shout(audio, "bad" if text == "b" else text)

    rows = rows_of("a", "b", "c")
    list(run(flaky, rows, output=output_at(path)))
    assert stored(path)[1] == ("r1", "cannot say 'bad'")
    path.chmod(0o600)
    assert texts_run(rows, path) == ["b"]
    assert stored(path) == [("r0", "A"), ("r1", "B"), ("r2", "C")]
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_kill_after_a_row_was_redone_leaves_no_double(path):
    texts_run(rows_of("a", "b"), path)
    batch = run(shout, rows_of("new", "b"), output=output_at(path))
    next(batch)
    at_kill = path.read_bytes()
    batch.close()
    path.write_bytes(at_kill)
    assert texts_run(rows_of("new", "b"), path) == []
    assert stored(path) == [("r0", "NEW"), ("r1", "B")]


def test_results_follow_their_ids_and_unlisted_ones_are_kept(path):
    a, b, c = rows_of("a", "b", "c")
    texts_run([a, b, c], path)
    assert texts_run([c, b], path) == []
    assert stored(path) == [("r2", "C"), ("r1", "B"), ("r0", "A")]


def test_only_rows_whose_audio_changed_are_run_again(path, tmp_path):
    file, samples = tmp_path / "a.wav", np.arange(8.0)
    file.write_bytes(b"one")
    audio = {"path": file, "bytes": b"1", "array": samples[::2], "open": io.BytesIO()}
    rows = [Row(name, value, name) for name, value in audio.items()]
    texts_run(rows, path)
    assert texts_run(rows, path) == ["open"]
    file.write_bytes(b"two")
    os.utime(file, (1, 1))
    samples[2] = -1
    rows[1] = replace(rows[1], audio=b"2")
    assert texts_run(rows, path) == list(audio)


def test_other_settings_are_refused_and_change_nothing(path):
    texts_run(rows_of("a"), path)
    before = path.read_bytes()
    with pytest.raises(ManifestError, match=r"other settings.*quiet"):
        texts_run(rows_of("a"), path, "quiet")
    assert path.read_bytes() == before


@pytest.mark.parametrize("after_results", [False, True])
@pytest.mark.parametrize("content", [b'{"id": "r0", "text": "a"}', b"notes", b"RIFF\xff\n\0"])
def test_a_file_that_is_not_an_output_is_left_alone(path, content, after_results):
    if after_results:
        texts_run(rows_of("a"), path)
        content = path.read_bytes() + content
    path.write_bytes(content)
    with pytest.raises(ManifestError, match="not written by an elocute batch"):
        texts_run(rows_of("a"), path)
    assert path.read_bytes() == content


def test_an_output_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(ManifestError, match="regular file"):
        texts_run([], tmp_path)
    with pytest.raises(ManifestError, match="cannot write"):
        texts_run([], tmp_path / "missing" / "out.jsonl")


def test_repeated_ids_are_refused(path):
    with pytest.raises(ManifestError, match="two rows"):
        texts_run(rows_of("a") * 2, path)


def test_a_result_that_json_cannot_hold_is_that_rows_failure(path):
    [outcome] = run(lambda *_: Shout(float("nan")), rows_of("a"), output=output_at(path))
    assert stored(path) == [("r0", outcome.error)]


def test_pairs_resume_as_real_results(path):
    result = Result("model", "method", "no_speech", None, None, 1.5, ("clipping",), ())
    output, rows, reports = Output(path, Result.from_dict, ""), numbered([(b"", "hi")]), []
    for _ in range(2):
        assert list(run(lambda *_: result, rows, output=output, progress=reports.append)) == [
            result
        ]
    assert [(report.resumed, report.total) for report in reports] == [(0, 1), (1, 1)]
