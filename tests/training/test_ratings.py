"""Raters' marks, as manifests and spreadsheets hold them."""

import pytest

from elocute.batch import Row, read_manifest
from elocute.errors import ManifestError
from elocute.training.ratings import WordRating, read_ratings


def rating(**fields):
    return read_ratings([Row("take-7", None, "Go on!", fields)])[0]


def test_marks_are_read_at_every_level():
    words = [{"accuracy": 4, "phones": ["G", "OW1"], "phones_accuracy": [2, 0.6]}, {}]
    found = rating(accuracy=7, fluency=8, prosodic=9, total=0, speaker=12, age=6, words=words)
    assert (found.accuracy, found.fluency, found.prosody, found.overall) == (7, 8, 9, 0)
    assert found.words == (WordRating(4, ("G", "OW1"), (2, 0.6)), WordRating())
    assert (found.speaker, found.age, found.word_mean) == ("12", 6, 4)


def test_a_spreadsheet_has_decimal_commas_blanks_and_json_cells(tmp_path):
    (tmp_path / "marks.csv").write_text(
        "Audio;Text;Accuracy;Prosody;Overall;Words\n"
        'a.wav;go;7,5; ;8.0;"[{""accuracy"": 9}]"\n'
        "b.wav;go;;;;\n"
    )
    first, second = read_ratings(read_manifest(tmp_path / "marks.csv"))
    assert (first.accuracy, first.prosody, first.overall, first.word_mean) == (7.5, None, 8, 9)
    assert not second.is_rated


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"accuracy": 85}, "from 0 to 10, not 85"),
        ({"accuracy": "-1"}, "from 0 to 10"),
        ({"fluency": "good"}, "'fluency' must be a number"),
        ({"total": float("nan")}, "not nan"),
        ({"total": True}, "not True"),
        ({"total": 3, "overall": 4}, "differ"),
        ({"words": [{"accuracy": 5}]}, "1 entries, but the text has 2 words"),
        ({"words": "5 6"}, "JSON list"),
        ({"words": [5, 6]}, "word 1: expected an object"),
        ({"words": [{}, {"phones": ["N"], "phones_accuracy": [3]}]}, "word 2: .* from 0 to 2"),
        ({"words": [{}, {"phones": ["N"], "phones_accuracy": [1, 1]}]}, "1 'phones' but 2"),
    ],
)
def test_a_bad_mark_names_its_row_and_cause(fields, cause):
    with pytest.raises(ManifestError, match=f"row 'take-7': .*{cause}"):
        rating(**fields)


def test_a_manifest_without_marks_is_refused():
    with pytest.raises(ManifestError, match="no row is rated"):
        rating(grade=7)
