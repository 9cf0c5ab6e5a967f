"""Each feature's wall time through each interface, on WAV files of 1 s, 5 s and 10 minutes.

Training needs a corpus, not one recording, so it is in test_training.py.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import httpx
import numpy as np
import pytest
from websockets.sync.client import connect

import elocute
from audio_files import encode
from elocute import batch, demo
from elocute.bench.clips import int16_samples
from elocute.bench.race import RATE
from elocute.bench.report import rounded
from elocute.lexicon.g2p import guess
from elocute.service import Limits, create_app
from elocute.training import agreement, language
from elocute.training.acoustic import adapt
from service.servers import serving

TITLE = "1 s of audio in ms / 5 s in ms / 10 minutes in s"
LONG_SECONDS, SHORT_TAKES, COMMAND_TAKES = 600, 8, 2
CHUNK = RATE  # bytes of a stream: half a second
WARM_UP = demo.AUDIO, demo.PROMPT


class Take(NamedTuple):
    """Beside the audio lie a manifest of it, and its text."""

    path: Path
    text: str


class Feature(NamedTuple):
    """`load()` makes the decoder, and `call(decoder, path, text)` uses it."""

    load: Callable
    call: Callable
    command: str = ""  # where $audio, $text, $manifest and $file stand for the take's
    route: str = ""
    form: tuple = ()
    prepare: Callable | None = None  # (decoder, take), for what stands in for the text
    batch: bool = True
    takes: int = SHORT_TAKES
    long: str = "all"  # which get 10 minutes by default: all, python, whole (a whole run), none


def score(scorer, path, text):
    return scorer.score(path, text)


def align(aligner, path, text):
    return aligner.align(path, text)


def recognize(recognizer, path, _text, nbest=1):
    return recognizer.recognize(path, nbest=nbest)


def report(scorer, path, text):
    return elocute.Report(scorer.score(path, text), path, getattr(text, "text", text)).html()


def compare(_, path, text):
    """Against itself, which is the same work as against another reading."""
    return elocute.compare(path, path, text) if isinstance(text, str) else text.compare(path)


def chunks(path):
    pcm = int16_samples(path).tobytes()
    return [pcm[first : first + CHUNK] for first in range(0, len(pcm), CHUNK)]


def streamed(stream, path):
    for chunk in chunks(path):
        stream.feed(chunk)
        _ = stream.partial, stream.ended
    return stream.finish()


def rated(path, text):
    return [batch.Row("take", path, text, {"accuracy": 8})]


def prompt(decoder, take):
    return decoder.prepare(take.text)


def flags(options):
    return "".join(f" --{name.replace('_', '-')} {value}" for name, value in options.items())


def scoring(long="all", **options):
    load, command = partial(elocute.Scorer, **options), f"score $audio $text --json{flags(options)}"
    return Feature(load, score, command, "score", (), prompt, long=long)


def exporting(kind, long):
    def call(aligner, path, text):
        elocute.export(aligner.align(path, text), path.name + f".{kind}")

    command = f"align $audio $text --json --{kind} out.{kind}"
    return Feature(elocute.Aligner, call, command, "align", [("format", kind)], prompt, long=long)


def recognising(long="python", nbest=1, **options):
    load, call = partial(elocute.Recognizer, **options), partial(recognize, nbest=nbest)
    command = f"recognize $audio --json --nbest {nbest}{flags(options)}"
    return Feature(load, call, command, "recognize", [("nbest", nbest)], long=long)


def function(call, command="", **more):
    return Feature(lambda: None, lambda _, path, text: call(path, text), command, **more)


FEATURES = {
    "Score": scoring(),
    "Score, `posterior`": scoring("python", method="posterior"),
    "Score, `nbest`": scoring(method="nbest"),
    "Score, `nbest` and variants": scoring(
        "python", method="nbest", native_language="es", native_model="spanish"
    ),
    "Score and HTML report": scoring()._replace(
        call=report, command="score $audio $text --json --html out.html", form=[("format", "html")]
    ),
    "Score, async, with a `Speaker`": Feature(
        lambda: partial(elocute.Scorer().score_async, speaker=elocute.Speaker()),
        lambda score, path, text: asyncio.run(score(path, text)),
        prepare=lambda score, take: prompt(score.func.__self__, take),
        batch=False,
    ),
    "Score, streamed": Feature(
        elocute.Scorer,
        lambda scorer, path, text: streamed(scorer.stream(text), path),
        prepare=prompt,
        batch=False,
    ),
    "Align": Feature(elocute.Aligner, align, "align $audio $text --json", "align", (), prompt),
    "Align and TextGrid": exporting("textgrid", "all"),
    "Align and CTM": exporting("ctm", "python"),
    "Align and CSV": exporting("csv", "python"),
    "Compare": Feature(
        lambda: None,
        compare,
        "compare $audio $audio $text --json",
        "compare",
        prepare=lambda _, take: elocute.Reference(*take),
    ),
    "Transcribe": recognising(),
    "Transcribe, 5 best": recognising("whole", nbest=5),
    "Transcribe, streamed": Feature(
        elocute.Recognizer,
        lambda recognizer, path, _: streamed(recognizer.stream(), path),
        route="live",
        batch=False,
        long="python",
    ),
    "One word of 10,000": recognising("none", words="10000.txt"),  # it may last a minute at most
    "Word loop": recognising(words="100.txt", loop="words"),
    "Phone loop": recognising(loop="phones"),
    "Grammar": recognising(grammar="100.jsgf"),
    "MFCC": function(lambda path, _: elocute.mfcc(path)),
    "Pitch": function(lambda path, _: elocute.pitch(path)),
    "Formants": function(lambda path, _: elocute.formants(path)),
    "Evaluate": Feature(
        elocute.Scorer,
        lambda scorer, path, text: agreement.evaluate(scorer, rated(path, text)),
        "evaluate --manifest $manifest --json",
        batch=False,
    ),
    "Adapt": function(
        lambda path, text: adapt(rated(path, text), "adapted", overwrite=True),
        "adapt --manifest $manifest --output adapted --overwrite",
        batch=False,
        takes=1,
        long="python",
    ),
    "G2P of the text": function(
        lambda _, text: [guess(word) for word in set(text.lower().replace(".", "").split())],
        "g2p apply --text $file",
        batch=False,
    ),
    "Trigrams of the text": function(
        lambda _, text: language.write_arpa(language.estimate([text]), "out.arpa"),
        "lm estimate $file --output out.arpa",
        batch=False,
    ),
}


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    """With the lists, the grammar and the model that the features name."""
    folder = tmp_path_factory.mktemp("interfaces")
    words = (data / "words/vocabulary.txt").read_text(encoding="utf-8").split()
    (folder / "10000.txt").write_text("\n".join(words))
    (folder / "100.txt").write_text("\n".join(words[::100]))
    choice = " | ".join(words[::100])
    (folder / "100.jsgf").write_text(f"#JSGF V1.0; grammar g; public <s> = ({choice})+;")
    (folder / "spanish").symlink_to((data / "spanish-model").resolve())
    return folder


@pytest.fixture(scope="module")
def sizes(corpus, folder):
    """Lists of takes: the words and sentences nearest to 1 s and 5 s, and passages in a row."""

    def decoded(rows):
        return ((int16_samples(row["audio"]), row["text"]) for row in rows)

    def saved(name, samples, text):
        path = folder / f"{name}.wav"
        path.write_bytes(encode(samples))
        path.with_suffix(".txt").write_text(text)
        row = {"id": name, "audio": path.name, "text": text, "accuracy": 8}
        path.with_suffix(".jsonl").write_text(json.dumps(row))
        return Take(path, text)

    def nearest(name, seconds):
        pairs = sorted(decoded(corpus(name)[::3]), key=lambda p: abs(len(p[0]) / RATE - seconds))
        return [saved(f"{seconds}-{i}", *pair) for i, pair in enumerate(pairs[:SHORT_TAKES])]

    joined = accumulate(
        decoded(corpus("native/dev")), lambda a, b: (np.append(a[0], b[0]), f"{a[1]} {b[1]}")
    )
    long = saved("long", *next(pair for pair in joined if len(pair[0]) >= LONG_SECONDS * RATE))
    return nearest("words/dev", 1), nearest("learners/dev", 5), [long]


def seconds_of(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def medians(job, sizes):
    return [statistics.median(seconds_of(job, *take) for take in takes) for takes in sizes]


def warmed_up(feature, sizes, prepared):
    """A call on a new decoder, which has loaded everything and seen no prompt, and its inputs."""
    call = partial(feature.call, decoder := feature.load())
    call(*WARM_UP)
    if prepared:
        sizes = [[(take.path, feature.prepare(decoder, take)) for take in some] for some in sizes]
    return call, sizes


def in_python(feature, sizes, prepared=False):
    return medians(*warmed_up(feature, sizes, prepared))


def in_batch(feature, sizes, prepared=False):
    """Per recording, on the runner behind `score_many` and `--manifest`, with every core."""
    call, sizes = warmed_up(feature, sizes, prepared)

    def run(takes):
        outcomes = batch.run(call, list(batch.numbered(map(tuple, takes))))
        assert not [outcome for outcome in outcomes if isinstance(outcome, batch.Failure)]

    return [seconds_of(run, takes) / len(takes) for takes in sizes]


def by_command(feature, sizes):
    """The quicker of two, since a module's first import compiles it, as an install would have."""
    compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(Path("pyc").resolve())}

    def run(path, text):
        files = {"$manifest": path.with_suffix(".jsonl"), "$file": path.with_suffix(".txt")}
        given = {"$audio": path, "$text": text, **files}
        arguments = [given.get(word, word) for word in feature.command.split()]
        command = [sys.executable, "-m", "elocute", *arguments]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | compiled)

    return [min(seconds_of(run, *take) for take in takes[:COMMAND_TAKES]) for takes in sizes]


def by_service(feature, sizes):
    """On loopback, with the client in the same process."""
    decoder = feature.load()
    kinds = {"scorer": elocute.Scorer, "recognizer": elocute.Recognizer}
    given = {name: decoder for name, kind in kinds.items() if isinstance(decoder, kind)}
    with (
        serving(create_app(**given, limits=Limits(timeout=600))) as address,
        httpx.Client(base_url=address, timeout=600, trust_env=False) as client,
    ):

        def post(path, text):
            names = ["audio", "reference"][: 1 + (feature.route == "compare")]
            files = dict.fromkeys(names, path.read_bytes())
            form = {"text": text, **dict(feature.form)}
            client.post(feature.route, files=files, data=form).raise_for_status()

        def converse(path, _text):
            with connect(f"{address.replace('http', 'ws')}/live", proxy=None) as socket:
                for message in *chunks(path), "end":
                    socket.send(message)
                    assert "text" in json.loads(socket.recv())

        ask = converse if feature.route == "live" else post
        ask(*WARM_UP)
        return medians(ask, sizes)


@pytest.mark.parametrize("name", FEATURES)
def test_feature(name, sizes, folder, whole_corpus, table_row, monkeypatch):
    """A cell is empty where an interface lacks the feature."""
    monkeypatch.chdir(folder)
    feature, cells = FEATURES[name], {}
    interfaces = {
        "Python": in_python,
        "prepared": feature.prepare and partial(in_python, prepared=True),
        "Batch": feature.batch and in_batch,
        "prepared batch": feature.batch and feature.prepare and partial(in_batch, prepared=True),
        "Command": feature.command and by_command,
        "Service": feature.route and by_service,
    }
    for heading, timer in interfaces.items():
        long = whole_corpus or feature.long in ("all", heading.lower())
        chosen = [
            takes[: feature.takes] for takes in sizes[: 2 + (long and feature.long != "none")]
        ]
        times = zip(timer(feature, chosen) if timer else (), (1000, 1000, 1), strict=False)
        cells[heading.capitalize()] = " / ".join(rounded(unit * taken) for taken, unit in times)
    table_row(TITLE, {"Feature": name, **cells})
