"""`--html`, `--textgrid`, `--ctm` and `--csv`."""

import csv
import shutil

import pytest

from cli.commands import finish, start, write_manifest
from elocute import Aligner, Scorer, compare
from elocute.demo import AUDIO, PROMPT
from elocute.reports.exports import to_csv, to_ctm, to_textgrid
from elocute.reports.html.report import Report


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("command", "decoder"), [("score", Scorer), ("align", Aligner)])
def test_each_file_is_the_library_s(elocute, tmp_path, command, decoder):
    flags = "--html html --textgrid grid --ctm ctm --csv csv"
    assert elocute(command, AUDIO, PROMPT, *flags.split()).status == 0
    result = getattr(decoder(), command)(AUDIO, PROMPT)
    assert {path.name: path.read_bytes().decode() for path in tmp_path.iterdir()} == {
        "html": Report(result, AUDIO, PROMPT).html(),
        "grid": to_textgrid(result),
        "ctm": to_ctm(result, "demo"),
        "csv": to_csv(result, "demo"),
    }


def test_compare_writes_both_tunes(elocute, tmp_path):
    assert elocute("compare", AUDIO, AUDIO, PROMPT, "--html", "page").status == 0
    page = Report(compare(AUDIO, AUDIO, PROMPT), AUDIO, reference=AUDIO).html()
    assert (tmp_path / "page").read_bytes().decode() == page


def test_piped_audio_reaches_the_page(tmp_path):
    with AUDIO.open("rb") as file:
        assert finish(start("align", "-", PROMPT, "--html", "page", stdin=file)).status == 0
    assert "data:audio/flac" in (tmp_path / "page").read_text(encoding="utf-8")


def test_a_manifest_gives_one_table_and_a_file_for_each_id(elocute, tmp_path):
    manifest = write_manifest(tmp_path, [{"id": "../é"}, {"id": "b"}, {"audio": "absent"}])
    flags = "--html out --textgrid out --ctm all.ctm --csv all.csv"
    assert elocute("score", "--manifest", manifest, *flags.split()).status == 3
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == ["%2E.%2Fé.TextGrid", "%2E.%2Fé.html", "b.TextGrid", "b.html"]
    assert len((tmp_path / "all.ctm").read_bytes().splitlines()) == 20
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        whole = [(r["id"], r["status"]) for r in csv.DictReader(file) if r["unit"] == "recording"]
    assert whole == [("../é", "ok"), ("b", "ok"), ("r2", "failed")]


def test_long_ids_and_ids_that_differ_only_in_case_each_get_a_file(elocute, tmp_path):
    ids = ["é" * 150 + "1", "é" * 150 + "2", "Ana", "ana"]
    manifest = write_manifest(tmp_path, [{"id": name} for name in ids])
    assert elocute("align", "--manifest", manifest, "--textgrid", "out").status == 0
    names = [path.name for path in (tmp_path / "out").iterdir()]
    assert len({name.lower() for name in names}) == len(ids)
    assert "Ana.TextGrid" in names


@pytest.mark.parametrize(
    "arguments",
    [
        ["take.flac", PROMPT, "--html", "take.flac"],
        ["take.flac", PROMPT, "--html", "same", "--csv", "same"],
        ["take.flac", PROMPT, "--csv", "no/folder.csv"],
        ["take.flac", PROMPT, "--ctm", "-"],
        ["--manifest", "list.jsonl", "--html", "same", "--csv", "same"],
        ["take.flac", "", "--csv", "list.jsonl"],
        ["--manifest", "list.jsonl", "--csv", "list.jsonl"],
        ["--manifest", "list.jsonl", "--html", "take.flac"],
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(elocute, tmp_path, arguments):
    shutil.copy(AUDIO, "take.flac")
    write_manifest(tmp_path, [{}])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, err = elocute("align", *arguments)
    assert (status, err.count("\n")) == (1, 1)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
