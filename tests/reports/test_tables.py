"""What the terminal tables say, without colour."""

import io
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from elocute import Failure, Insertion, Phone, Result, Scores, Word
from elocute.reports.batches import failure_lines, scores_table
from elocute.reports.cells import plain
from elocute.reports.recording import score_report

RIGHT = Phone("P", "p", 0.1, 0.2, 90, "P", "p")
SWAPPED = Phone("EY", "eɪ", 0.2, 0.3, 20, "EH", "ɛ")
MISSING = Phone("D", "d", None, None, 0)
PAID = Word("paid", (0, 4), 0.1, 0.3, (RIGHT, SWAPPED, MISSING), status="mispronounced", score=41)
FIVE = Word("$5", (5, 7), None, None, (MISSING,), "five dollars", True, "omitted", 0)
RESULT = Result(
    "en-us-1",
    "learned",
    "partial",
    Scores(61, 78, completeness=50),
    3,
    2.4,
    ("clipping",),
    (PAID, FIVE),
    (Insertion("repetition", "paid", 1.4, 1.8), Insertion("insertion", None, 2.0, 2.2)),
)


def rendered(report, width=80):
    """The words of the report, one space apart."""
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(report)
    return " ".join(console.file.getvalue().split())


def test_a_report_tells_all_that_went_wrong():
    text = rendered(score_report(RESULT))
    for part in (
        "Overall 61 Accuracy 78 Completeness 50 Status: partial",
        "Warnings: clipping",
        "paid 41 mispronounced /eɪ/ sounded like /ɛ/ /d/ was left out $5",
        '$5 0 omitted stands for "five dollars" pronunciation guessed',
        'Repeated "paid" from 1.40 to 1.80 s Extra speech from 2.00 to 2.20 s',
    ):
        assert part in text


def test_phones_have_the_model_s_names_without_ipa():
    assert "/EY/ sounded like /EH/" in rendered(score_report(RESULT, ipa=False))


def test_a_flagged_word_with_no_wrong_phone_names_its_weakest():
    word = replace(PAID, phones=(RIGHT, replace(SWAPPED, heard="EY")))
    assert "mispronounced /eɪ/ was unclear" in rendered(
        score_report(replace(RESULT, words=(word,)))
    )


def test_a_method_that_judges_no_phones_blames_none():
    word = replace(PAID, phones=(Phone("P", "p", 0.1, 0.2),))
    assert "/" not in rendered(score_report(replace(RESULT, words=(word,))))


def test_a_recording_without_scores_says_why_and_blames_no_word():
    silent = replace(RESULT, status="no_speech", scores=None, level=None)
    assert "nobody speaks" in rendered(score_report(silent))
    assert "paid" not in rendered(score_report(silent)) + rendered(scores_table([("a", silent)]))


def test_markup_and_control_codes_stay_text():
    odd, shown = "[/b]:smile:\x1b[2J", r"[/b]:smile:\x1b[2J"
    result = replace(
        RESULT,
        words=(replace(PAID, text=odd, spoken=odd),),
        insertions=(Insertion("repetition", odd, 1, 2),),
    )
    assert rendered(score_report(result)).count(shown) == 3
    assert rendered(scores_table([(odd, result), (odd, Failure("", ""))])).count(shown) == 3
    assert rendered(*failure_lines({odd: odd})).count(shown) == 2


@given(st.text(st.characters(max_codepoint=0x2100) | st.just("\udcff")))
def test_any_text_becomes_printable(text):
    assert all(c.isprintable() or c.isspace() for c in plain(text).plain)
    assert len(plain(text).plain.splitlines()) <= 1


def test_a_long_id_wraps_and_is_not_cut():
    assert rendered(scores_table([("z" * 150, RESULT)])).count("z") == 150


def test_only_the_first_failures_are_listed():
    lines = list(failure_lines({str(number): "bad" for number in range(25)}))
    assert (len(lines), lines[-1].plain) == (11, "... and 15 more failed")
