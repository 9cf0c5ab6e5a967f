"""A user's own files are not replaced by mistake, and keep their permissions."""

import shutil
from pathlib import Path

import pytest

from cli.commands import write_manifest
from elocute.demo import AUDIO
from elocute.files import replacing


@pytest.mark.parametrize(
    "command",
    [
        "score take.flac moon --lexicon own.csv --csv own.csv",
        "align --manifest list.jsonl --dictionary own.csv --csv own.csv",
        "align --manifest list.jsonl --ctm take.flac",
        "recognize take.flac --lexicon own.csv --loop phones --ctm own.csv",
        "compare take.flac take.flac moon --lexicon own.csv --html own.csv",
    ],
)
def test_an_output_never_replaces_an_input(elocute, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    shutil.copy(AUDIO, "take.flac")
    Path("own.csv").write_text("moon,M UW N\n")
    write_manifest(tmp_path, [{"audio": "take.flac"}])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "one of the inputs" in elocute(*command.split()).err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    (path := tmp_path / "report.html").touch(0o600)
    with replacing(path) as file:
        file.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)
