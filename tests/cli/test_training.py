"""The page on training leads from recordings to a recogniser, and the check names bad rows."""

import json
import re
import shlex
from pathlib import Path

import numpy as np

from cli.commands import json_lines
from elocute.cli import ROWS_FAILED
from toy_language import speak, write_corpus, write_dictionary, write_manifest, write_wav

PAGE = Path(__file__).parents[2] / "docs/training.md"


def test_the_page_leads_to_a_working_recogniser(elocute, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path / "train.jsonl", 50, seed=1)
    write_corpus(tmp_path / "ana.jsonl", 4, seed=2)
    held_out = write_corpus(tmp_path / "test.jsonl", 10, seed=3)
    write_dictionary(tmp_path / "words.dict")
    write_wav(tmp_path / "new.wav", speak("masă sală", np.random.default_rng(4))[0])
    names, printed = {}, ""
    for kind, code in re.findall(
        r"^```(sh|python)\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S
    ):
        if kind == "python":
            exec(code, names)
            continue
        for line in code.splitlines():
            status, out, err = elocute(*shlex.split(line)[1:])
            assert status == 0, (line, err)
            printed += out + err
    heard = json_lines((tmp_path / "heard.jsonl").read_text())
    assert sum(a["text"] == b["text"] for a, b in zip(heard, held_out, strict=True)) >= 9
    assert names["text"] == "masă sală"
    for shown in "Phones heard: 8 of 8", "log likelihood", "uncalibrated", "--model ana":
        assert shown in printed


def test_the_check_fails_on_a_bad_row_and_training_needs_an_output(elocute, tmp_path):
    rows = write_corpus(tmp_path / "list.jsonl", 2, seed=1)
    manifest = write_manifest(tmp_path / "list.jsonl", [*rows, {"audio": "[b]", "text": "ui"}])
    inputs = "--manifest", manifest, "--dictionary", write_dictionary(tmp_path / "words.dict")
    status, out, _ = elocute("train", *inputs, "--check", "--json")
    assert (status, list(json.loads(out)["unusable"])) == (ROWS_FAILED, ["[b]"])
    assert "[b]: cannot open" in elocute("train", *inputs, "--check").out
    assert "give --output" in elocute("train", *inputs).err
