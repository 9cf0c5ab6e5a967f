"""TextGrids as Praat reads them, CTM, and CSV."""

import csv
from dataclasses import replace

import parselmouth
import pytest
from parselmouth.praat import call

from elocute import Aligner, OptionError
from elocute.demo import AUDIO, PROMPT
from elocute.reports.exports import export, to_csv, to_ctm
from elocute.transcripts import Recognition, RecognizedWord
from reports.records import RESULT


def read_with_praat(result, folder):
    export(result, folder / "take.TextGrid")
    grid = parselmouth.read(str(folder / "take.TextGrid"))
    asked = "Get start time of interval", "Get end time of interval", "Get label of interval"
    return {
        call(grid, "Get tier name", tier): [
            tuple(call(grid, question, tier, number) for question in asked)
            for number in range(1, call(grid, "Get number of intervals", tier) + 1)
        ]
        for tier in range(1, call(grid, "Get number of tiers") + 1)
    }


def with_first_word(text):
    return replace(RESULT, words=(replace(RESULT.words[0], text=text), *RESULT.words[1:]))


def rows_of(text, **dialect):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines(True), **dialect))


def test_praat_reads_the_scores_with_every_gap_filled(tmp_path):
    tiers = read_with_praat(RESULT, tmp_path)
    assert tiers["words"] == [
        (0, 0.1, ""),
        (0.1, 0.4, "Say"),
        (0.4, 0.9, ""),
        (0.9, 1.3, "paid"),
        (1.3, 2, ""),
    ]
    assert (0.9, 1.3, "35") in tiers["word scores"]
    assert (1.0, 1.3, "EY") in tiers["phones"]
    assert (1.0, 1.3, "30") in tiers["phone scores"]
    assert (1.0, 1.3, "EH") in tiers["heard"]
    assert (0.5, 0.8, "Say") in tiers["insertions"]


def test_praat_reads_an_alignment(tmp_path):
    alignment = Aligner().align(AUDIO, PROMPT)
    tiers = read_with_praat(alignment, tmp_path)
    assert list(tiers) == ["words", "phones"]
    phones = [(p.start, p.end, p.phone) for word in alignment.words for p in word.phones]
    assert [interval for interval in tiers["phones"] if interval[2]] == phones


def test_praat_reads_a_result_in_which_nothing_was_said(tmp_path):
    silent = replace(RESULT, words=RESULT.words[2:], insertions=(), scores=None)
    assert read_with_praat(silent, tmp_path)["words"] == [(0, 2, "")]


@pytest.mark.parametrize("text", ['a"b""', "naïve’s", "x!y", "<exists>", "a\\b", "中文"])
def test_a_word_stays_text_in_praat(tmp_path, text):
    assert read_with_praat(with_first_word(text), tmp_path)["words"][1] == (0.1, 0.4, text)


def test_ctm_has_a_line_for_each_word_or_phone_that_was_said():
    assert to_ctm(RESULT, "u1") == "u1 1 0.10 0.30 Say 0.97\nu1 1 0.90 0.40 paid 0.35\n"
    assert to_ctm(RESULT, "u1", "phone").splitlines()[-1] == "u1 1 1.00 0.30 EY 0.30"


def test_a_recognition_exports_as_ctm_alone(tmp_path):
    found = Recognition("m", 2, (), (RecognizedWord("new york", 0.5, 1.25, 0.9),))
    assert to_ctm(found) == "take 1 0.50 0.75 new_york 0.90\n"
    with pytest.raises(OptionError, match="not a Recognition"):
        export(found, tmp_path / "take.csv")


def test_an_id_is_one_field_of_ctm_and_never_a_comment():
    assert to_ctm(RESULT, ";; my\ntake").split()[:2] == ["_;_my_take", "1"]


def test_csv_has_a_row_for_everything(tmp_path):
    export(RESULT, tmp_path / "Ann.CSV")
    content = (tmp_path / "Ann.CSV").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = [{k: v for k, v in row.items() if v} for row in rows_of(content.decode())]
    assert [row["unit"] for row in rows].count("phone") == 6
    assert {"id": "Ann", "score": "41", "fluency": "70"}.items() < rows[0].items()
    assert {"word": "paid", "ipa": "eɪ", "heard": "EH", "score": "30"}.items() < rows[6].items()
    assert {"unit": "word", "word": "twice", "status": "omitted"}.items() < rows[8].items()
    assert rows[-1]["unit"] == "repetition"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-5", "@SUM(A1)", " =1", "\t=1", "a;=1+1"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_can_run_as_a_formula(text, delimiter):
    content = to_csv(with_first_word(text), text)
    cells = [cell for row in csv.reader(content.splitlines(), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@"))]
    assert rows_of(content)[1]["word"].replace("'", "") == text


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(OptionError, match="TextGrid"):
        export(RESULT, tmp_path / "take.txt")
