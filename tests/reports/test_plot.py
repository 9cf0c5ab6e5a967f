"""The plot of scores against raters' marks."""

import pytest

import elocute
from cli.commands import finish, start, write_manifest
from elocute.batch import read_manifest
from elocute.demo import AUDIO, PROMPT, SAID
from elocute.reports.plot import agreement_figure, save_plot
from elocute.training.agreement import evaluate

ROWS = [{"text": SAID, "overall": 10}, {"overall": 6}, {"audio": "absent", "overall": 3}]


def test_each_dot_is_a_mark_and_its_score(tmp_path):
    scorer = elocute.Scorer()
    agreement = evaluate(scorer, read_manifest(write_manifest(tmp_path, ROWS)))
    [panel] = agreement_figure(agreement).axes
    right, wrong = (scorer.score(AUDIO, text).scores.overall for text in (SAID, PROMPT))
    assert sorted(panel.collections[0].get_offsets().tolist()) == [[3, 0], [6, wrong], [10, right]]
    assert panel.get_title("left") == f"Overall: r = {agreement.overall.r:.2f}, n = 3"
    with pytest.raises(elocute.OptionError, match="png"):
        save_plot(agreement, tmp_path / "plot.doc")


def test_evaluate_writes_the_plot(tmp_path):
    manifest, plot = write_manifest(tmp_path, ROWS[:2]), tmp_path / "plot.png"
    assert finish(start("evaluate", "--manifest", manifest, "--plot", plot)).status == 0
    assert plot.read_bytes().startswith(b"\x89PNG")
