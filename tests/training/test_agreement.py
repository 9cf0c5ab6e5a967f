"""Agreement with raters counts every item."""

from statistics import correlation

import pytest

from elocute import Scorer
from elocute.batch import Row, read_manifest
from elocute.errors import AudioError
from elocute.results import Phone, Result, Scores, Word
from elocute.training.agreement import Correlation, evaluate

MARKS = [9, 7, 4, 2]
AUDIO = [80, 50, "silent", "broken"]


class Echo:
    """Gives its audio as every score. Phones get half of that when they are the caller's."""

    def __init__(self, scores_phones):
        self.scores_phones, self.calls = scores_phones, 0

    def score(self, audio, text, phones=None):
        self.calls += 1
        if audio == "broken":
            raise AudioError("cut off")
        if audio == "silent":
            word = Word(text, (0, 1), None, None, (Phone("OW", "o", None, None, 0),), score=0)
            return Result("m", "echo", "no_speech", None, None, 1, (), (word,))
        score = (audio // 2 if phones == [("OW1",)] else 99) if self.scores_phones else None
        word = Word(text, (0, 1), 0, 1, (Phone("OW", "o", 0, 1, score),), score=audio + 10)
        return Result("m", "echo", "ok", Scores(audio - 40, audio), 3, 1, (), (word,))


@pytest.fixture
def rows():
    def fields(mark):
        word = {"accuracy": 10 - mark, "phones": ["OW1"], "phones_accuracy": [mark / 5]}
        return {"accuracy": mark, "total": mark, "fluency": mark, "words": [word]}

    rated = [Row(str(a), a, "oh", fields(mark)) for a, mark in zip(AUDIO, MARKS, strict=True)]
    return [*rated, Row("unrated", 1, "oh")]


def expected(scores, sign=1):
    return Correlation(pytest.approx(sign * correlation(scores, MARKS)), 4)


def test_null_scores_and_failures_count_as_zero(rows):
    found = evaluate(Echo(scores_phones=True), rows, jobs=1)
    assert found.accuracy == expected([80, 50, 0, 0])
    assert found.overall == expected([40, 10, 0, 0])
    assert found.word == expected([90, 60, 0, 0], -1)
    assert found.word_mean == expected([80, 50, 0, 0], -1)
    assert found.phone == expected([40, 25, 0, 0])
    assert (found.fluency, found.prosody) == (Correlation(None, 4), Correlation(None, 0))
    assert (found.recordings, found.failures) == (4, {"broken": "cut off"})


def test_a_method_without_phone_scores_is_run_once(rows):
    scorer, seen = Echo(scores_phones=False), []
    assert evaluate(scorer, rows, jobs=1, progress=seen.append).phone == Correlation(None, 0)
    assert scorer.calls == len(seen) == 4


def test_nbest_agrees_with_experts_on_new_speakers(data):
    found = evaluate(Scorer("nbest"), read_manifest(data / "learners/dev.jsonl"))
    assert (found.recordings, found.failures) == (500, {})
    assert found.accuracy.r >= 0.52
