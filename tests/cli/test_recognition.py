"""`elocute recognize`, and word errors from `elocute evaluate`."""

import json

import pytest

from cli.commands import json_lines, write_manifest
from elocute import Recognizer
from elocute.demo import AUDIO, SAID


@pytest.fixture
def loop(tmp_path):
    (path := tmp_path / "words.txt").write_text("\n".join(SAID.rstrip(".").split()))
    return "--words", path, "--loop", "words"


def test_one_recording_as_a_table_and_as_json(elocute, loop):
    assert elocute("recognize", AUDIO, *loop).out.startswith(SAID.rstrip("."))
    expected = Recognizer(words=loop[1], loop="words", beam=200).recognize(AUDIO, nbest=2)
    ran = elocute("recognize", AUDIO, *loop, "--nbest", 2, "--beam", 200, "--json")
    assert json.loads(ran.out) == expected.to_dict()


def test_a_manifest_needs_no_texts_and_resumes(elocute, loop, tmp_path):
    manifest, output = tmp_path / "list.csv", tmp_path / "out.jsonl"
    manifest.write_text(f"id,audio\ngood,{AUDIO}\nbad,missing.wav\n")
    for summary in "1 done, 1 failed", "1 from an earlier run":
        ran = elocute("recognize", "--manifest", manifest, "--output", output, *loop)
        assert (ran.status, summary in ran.err) == (3, True)
    good, bad = json_lines(output.read_text())
    assert (good["text"], "missing.wav" in bad["error"]) == (SAID.rstrip("."), True)


def test_evaluate_counts_each_kind_of_error(elocute, loop, tmp_path):
    texts = [SAID.upper(), SAID.replace("big", "small"), f"Now, {SAID}", SAID.replace("our ", "")]
    manifest = write_manifest(tmp_path, [{"text": text} for text in texts])
    found = json.loads(elocute("evaluate", "--manifest", manifest, *loop, "--json").out)
    kinds = [found[name] for name in ("words", "substitutions", "deletions", "insertions")]
    assert (found["word_error_rate"], kinds) == (0.075, [40, 1, 1, 1])
    assert "7.5%" in elocute("evaluate", "--manifest", manifest).out


def test_scoring_and_recognition_options_do_not_mix(elocute, tmp_path):
    manifest = write_manifest(tmp_path, [{}])
    assert elocute("evaluate", "--manifest", manifest, "--wer", "--method", "nbest").status == 2
    assert elocute("recognize").status == 2
