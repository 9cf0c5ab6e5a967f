"""The files that the manual's examples name. A page gets those whose names it contains."""

import json
from functools import cache

from accents import speak
from audio_files import encode
from elocute import demo
from elocute.audio import load

TEXT = "The airport is so big."
ENGLISH = "The gate is open.\nThe airport is so big.\nThe gate is closed.\nThe shop is open.\n"
ROMANIAN = "carte k a r t e\ncasă k a s ə\nșcoală ʃ k o a l ə\nmare m a r e\n"


@cache
def recording(kind, voice="en-us"):
    return encode(load(speak(voice, TEXT), None, 16000).samples, 16000, kind)


def rated_rows():
    """Ten rows, the fewest that calibrate: the demo, against a right text and a wrong one."""
    texts = {demo.SAID: 9, "We can see the red moon from your garden window.": 4}
    return [
        {"id": f"r{mark}{copy}", "audio": str(demo.AUDIO), "text": text, "accuracy": mark}
        for text, mark in texts.items()
        for copy in range(5)
    ]


def table(rows):
    return "".join(",".join(map(str, cells)) + "\n" for cells in [rows[0], *map(dict.values, rows)])


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def invented_dictionary():
    """Enough words for one in twenty to be held out."""
    syllables = [first + vowel for first in "kmrst" for vowel in "aeo"]
    return ROMANIAN + "".join(
        f"{a}{b} {' '.join(a + b)}\n" for a in syllables for b in syllables[:5]
    )


PROPS = {
    "take.webm": lambda: recording("webm"),
    "take.wav": lambda: recording("wav"),
    "teacher.wav": lambda: recording("wav", "en-us+f3"),
    "class.csv": lambda: table(rated_rows()[::5]),
    "rated.csv": lambda: table(rated_rows()),
    "other-speakers.csv": lambda: table(rated_rows()[::5]),
    "list.jsonl": lambda: json_lines(rated_rows()[:1]),
    "rated.jsonl": lambda: json_lines(rated_rows()),
    "labelled.csv": table(
        [
            {"id": i, "audio": demo.AUDIO, "text": demo.SAID.replace("big", "*big*")}
            for i in range(10)
        ]
    ),
    "names.dict": "Xiaoming SH AW1 M IH0 NG\n",
    "romanian.dict": invented_dictionary,
    "other-words.dict": "care k a r e\n",
    "corpus.txt": "O carte mare, o masă.\n",
    "manuals.txt": ENGLISH,
    "held-out.txt": "The gate is big.\n",
    "test.txt": "The shop is closed.\n",
    "well-written.txt": "Fata stă în față.\nO fată stă în casă.\n",
    "typed-without.txt": "O fata sta in casa.\n",
    "french.txt": "une chambre\nla clé\n",
    "fixed.tsv": "une chambre\ta room\n",
    "translate.sh": "#!/bin/sh\ncat\n",
}


def lay_out(folder, page):
    for name, content in PROPS.items():
        if name in page:
            made = content() if callable(content) else content
            (folder / name).write_bytes(made.encode() if isinstance(made, str) else made)
            if name.endswith(".sh"):
                (folder / name).chmod(0o755)
