"""Small picklable stand-ins for a scorer."""

import os
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from elocute.batch import Output, Row
from elocute.errors import TextError


@dataclass(frozen=True)
class Shout:
    text: str

    def to_dict(self):
        return asdict(self)

    @classmethod
    def from_dict(cls, data):
        return cls(**data)


def shout(audio, text):
    if text == "bad":
        raise TextError("cannot say 'bad'")
    if text == "bug":
        raise KeyError("missing")
    if text == "crash":
        os._exit(1)
    return Shout(text.upper())


def slow_shout(audio, text):
    time.sleep(0.005)
    return shout(audio, text)


def shout_and_sign(folder, audio, text):
    """Leave a file named after the process, so that a test can kill a busy worker."""
    Path(folder, str(os.getpid())).touch()
    return slow_shout(audio, text)


def rows_of(*texts):
    return [Row(f"r{index}", b"audio", text) for index, text in enumerate(texts)]


def many_rows(count):
    return rows_of(*(f"word {index}" for index in range(count)))


def shouts(rows):
    return [Shout(row.text.upper()) for row in rows]


def output_at(path, settings="loud"):
    return Output(path, Shout.from_dict, settings)
