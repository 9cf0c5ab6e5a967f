"""What Jupyter is given."""

import elocute
from elocute.demo import AUDIO, PROMPT


def test_a_result_displays_as_the_page_does_and_has_no_page_around_it():
    for result in elocute.Scorer().score(AUDIO, PROMPT), elocute.Aligner().align(AUDIO, PROMPT):
        shown = result._repr_html_()
        assert "<u>moon</u>" in shown
        assert "<html" not in shown
        assert shown in elocute.Report(result).html()
