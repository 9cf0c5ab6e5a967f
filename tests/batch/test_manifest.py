"""Every manifest format gives the same rows, and bad ones are named."""

import csv
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from elocute.audio import Excerpt
from elocute.batch import Row, read_manifest
from elocute.errors import ManifestError


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / next(iter(files))


JSON_ROWS = [
    json.dumps({"id": "a", "audio": "x/a.wav", "text": 'Hi, "Zoë"', "speaker": "07"}),
    json.dumps({"audio": "b.wav", "text": "Yes; no", "speaker": ""}),
]
CSV = 'id,audio,text,speaker\na,x/a.wav,"Hi, ""Zoë""",07\n,b.wav,Yes; no\n'
SAME_ROWS = {
    "plain.jsonl": "\n".join(JSON_ROWS),
    "windows.txt": "\ufeff\r\n" + "\r\n\r\n".join(JSON_ROWS),
    "plain.csv": CSV,
    "mac.csv": CSV.replace("\n", "\r"),
    "excel.CSV": "\ufeffAudio;;;\r\n;;;\r\n ID ;Audio;TEXT;Speaker;\r\n"
    'a;x/a.wav;"Hi, ""Zoë""";07;\r\n;;;\r\n;b.wav;"Yes; no";;\r\n',
    "typed.csv": 'id, audio, text, speaker\na, x/a.wav, "Hi, ""Zoë""", 07\n, b.wav, Yes; no,\n',
    "script.tsv": 'id\taudio\ttext\tspeaker\na\tx/a.wav\tHi, "Zoë"\t07\n\tb.wav\tYes; no\t\n',
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_every_way_of_saving_a_list_gives_the_same_rows(tmp_path, monkeypatch, name):
    write(tmp_path, {name: SAME_ROWS[name]})
    monkeypatch.chdir(tmp_path)
    assert pickle.loads(pickle.dumps(read_manifest(name))) == [
        Row("a", tmp_path / "x/a.wav", 'Hi, "Zoë"', {"speaker": "07"}),
        Row("b.wav", tmp_path / "b.wav", "Yes; no", {"speaker": ""}),
    ]


@given(
    st.lists(st.text('aé ,;\t"\n\u2028').map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_text_that_a_csv_writer_saved_comes_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.mktemp("table") / "list.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("audio", "text"), *enumerate(texts)])
    assert [row.text for row in read_manifest(path)] == texts


def test_json_fields_keep_their_types_and_a_number_is_an_id(tmp_path):
    line = '{"id": 0, "audio": "a.wav", "text": "hi", "words": [{"total": 8}]}'
    [row] = read_manifest(write(tmp_path, {"list.jsonl": line}))
    assert (row.id, row.fields) == ("0", {"words": [{"total": 8}]})


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("list.jsonl", '{"audio": ', "not valid JSON"),
        ("list.jsonl", "[1]", "not a JSON object"),
        ("list.jsonl", '{"audio": "b.wav"}', "no text"),
        ("list.jsonl", '{"audio": "b.wav", "text": 5}', "the text must be a string"),
        ("list.jsonl", '{"audio": 5, "text": "hi"}', "no audio"),
        ("list.csv", "b.wav,Hello, world", "more cells"),
        ("list.csv", 'b.wav,"Hello', "a quotation mark"),
        ("list.csv", "b.wav", "no text"),
    ],
)
def test_a_bad_line_is_that_rows_problem_alone(tmp_path, name, bad, cause):
    head, good = (
        ("audio,text", 'c.wav,"hi"') if "csv" in name else ("", '{"audio": "c.wav", "text": "hi"}')
    )
    first, second = read_manifest(write(tmp_path, {name: f"{head}\n{bad}\n{good}\n"}))
    assert f"{name}, line 2: {cause}" in first.problem
    assert second == Row("c.wav", tmp_path / "c.wav", "hi")


def test_quotation_marks_in_unquoted_tsv_are_text(tmp_path):
    path = write(tmp_path, {"list.tsv": 'audio\ttext\na\t"Hi," she said\nb\t"Open\nc\tend\n'})
    assert [row.text for row in read_manifest(path)] == ['"Hi," she said', '"Open', "end"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("list.csv", 'audio,text\na,"x\ny"\na,z', "line 4: the id 'a' is already used on line 2"),
        ("list.csv", "file,text\na,b", "header with an 'audio' column"),
        ("list.csv", "audio,prompt\na,b", "no 'text' among"),
        ("list.csv", "audio,text,Text\na,b,c", "line 1: two columns are named 'text'"),
        ("list.csv", "audio,text\n", "no recordings"),
        ("list.csv", "audio,text\na,é".encode("utf-16"), "not UTF-8"),
        ("list.jsonl", "", "no recordings"),
        ("list.json", '[\n{"audio": "a", "text": "b"}\n]', "one whole object on each line"),
        ("wav.scp", "a a.wav\n\na b.wav", "line 3: the id 'a'"),
    ],
)
def test_a_problem_of_the_whole_file_is_raised_with_its_name(tmp_path, name, content, cause):
    with pytest.raises(ManifestError, match=f"{name}.*{cause}"):
        read_manifest(write(tmp_path, {name: content}))


def test_a_missing_or_huge_file_is_refused(tmp_path):
    path = tmp_path / "list.csv"
    with pytest.raises(ManifestError, match="cannot read"):
        read_manifest(path)
    with path.open("wb") as sparse:
        sparse.truncate(2**30 + 1)
    with pytest.raises(ManifestError, match="larger than"):
        read_manifest(path)


@pytest.mark.parametrize("files", [{"list.csv": "audio\na.wav"}, {"wav.scp": "a a.wav"}, {}])
def test_recognition_needs_no_text(tmp_path, files):
    write(tmp_path, {"a.wav": ""})
    [row] = read_manifest(write(tmp_path, files) if files else tmp_path, need_text=False)
    assert (row.audio, row.text, row.problem) == (tmp_path / "a.wav", "", None)


def test_a_kaldi_folder_is_read_and_its_commands_are_not_run(tmp_path):
    scp = f"a my a.wav\r\nb touch {tmp_path}/ran |\r\nc c.wav\r\ne e.ark:12\r\n"
    write(tmp_path, {"wav.scp": scp, "text": "a\tHI YOU\nb B\nd D\ne E", "utt2spk": "a ann"})
    a, b, c, e, d = read_manifest(tmp_path)
    assert a == Row("a", tmp_path / "my a.wav", "HI YOU", {"speaker": "ann"})
    assert "never runs" in b.problem
    assert "no text" in c.problem
    assert "no audio" in d.problem
    assert "archive" in e.problem
    assert not (tmp_path / "ran").exists()


def test_kaldi_segments_are_parts_of_a_recording_found_from_the_recipe(tmp_path, monkeypatch):
    files = {"data/wav.scp": "r r.wav", "data/text": "a A\nb B\nc C\nd D", "r.wav": ""}
    write(tmp_path, {**files, "data/segments": "a r 0 1.5\nb r 1.5 -1\nc r 2 1\nd r 0 nan"})
    monkeypatch.chdir(tmp_path)
    a, b, *bad = read_manifest("data")
    assert a == Row("a", Excerpt(tmp_path / "r.wav", 0, 1.5), "A")
    assert b == Row("b", Excerpt(tmp_path / "r.wav", 1.5), "B")
    assert ["START before END" in row.problem for row in bad] == [True, True]


def test_a_folder_pairs_recordings_with_their_transcripts(tmp_path):
    audio = dict.fromkeys(["a.1.WAV", "._a.wav", "b.mp3", "c.ogg", "s/a.flac", ".git/x.wav"], "")
    write(tmp_path, {**audio, "a.1.TXT": "\ufeffHi\r\n", "c.txt": b"\xff", "s/a.lab": "Bye"})
    a, b, c, nested = read_manifest(tmp_path)
    assert a == Row("a.1.WAV", tmp_path / "a.1.WAV", "Hi")
    assert "no b.txt or b.lab" in b.problem
    assert "not UTF-8" in c.problem
    assert nested == Row("s/a.flac", tmp_path / "s/a.flac", "Bye")
