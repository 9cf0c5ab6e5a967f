"""A result with one of everything, made by hand so that tests know each value."""

from elocute import Insertion, Phone, Result, Scores, Word

TEXT = 'Say "paid", twice.'
RESULT = Result(
    "en-us-1",
    "learned",
    "partial",
    Scores(41, 62, 70, None, 67),
    2,
    2.0,
    ("clipping",),
    (
        Word(
            "Say",
            (0, 3),
            0.1,
            0.4,
            (Phone("S", "s", 0.1, 0.2, 99, "S", "s"), Phone("EY", "eɪ", 0.2, 0.4, 95, "EY", "eɪ")),
            status="correct",
            score=97,
        ),
        Word(
            "paid",
            (5, 9),
            0.9,
            1.3,
            (
                Phone("P", "p", 0.9, 1.0, 90, "P", "p"),
                Phone("EY", "eɪ", 1.0, 1.3, 30, "EH", "ɛ"),
                Phone("D", "d", None, None, 0),
            ),
            status="mispronounced",
            score=35,
        ),
        Word(
            "twice",
            (12, 17),
            None,
            None,
            (Phone("T", "t", None, None, 0),),
            status="omitted",
            score=0,
        ),
    ),
    (Insertion("repetition", "Say", 0.5, 0.8),),
)
