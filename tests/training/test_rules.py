"""Comparing the N-best method's rules in one run."""

import pytest

from elocute import Scorer, demo
from elocute.batch import Row
from elocute.errors import OptionError
from elocute.training.agreement import evaluate
from elocute.training.rules import compare_rules

TEXTS = demo.SAID, demo.SAID.replace("kitchen", "football"), "Purple dogs shout at frozen trucks"


def row(audio, text, mark):
    words = [{"accuracy": (mark + i) % 11} for i in range(len(text.split()))]
    return Row(str(mark), audio, text, {"accuracy": mark, "total": mark // 2, "words": words})


def test_each_pair_of_rules_agrees_as_a_scorer_of_its_own_would(tmp_path):
    rows = [row(demo.AUDIO, text, mark) for text, mark in zip(TEXTS, (9, 7, 2), strict=True)]
    rows.append(row(tmp_path / "missing.wav", "hello", 5))
    found = compare_rules(Scorer("nbest"), rows, jobs=1)
    assert (len(found.rules), found.recordings, list(found.failures)) == (15, 4, ["5"])
    for rule in found.rules:
        scorer = Scorer("nbest", fusion=rule.fusion, sentence_rule=rule.sentence_rule)
        alone = evaluate(scorer, rows, jobs=1)
        for name in "accuracy", "overall", "word_mean", "word":
            assert getattr(rule, name) == getattr(alone, name)


def test_another_method_is_refused():
    with pytest.raises(OptionError, match="only method='nbest'"):
        compare_rules(Scorer(), [])
