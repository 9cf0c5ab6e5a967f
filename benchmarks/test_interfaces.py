"""Each feature's wall time through each interface, on WAV files of 1 s, 5 s and 10 minutes."""

import json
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
from elocute.reports.exports import to_textgrid
from elocute.service import Limits, create_app
from service.servers import serving

TITLE = "Milliseconds for 1 s / 5 s / 10 minutes of audio"
SHORT_TAKES, COMMAND_TAKES = 8, 2
CHUNK = RATE  # bytes of a stream: half a second


class Take(NamedTuple):
    path: Path
    text: str


class Feature(NamedTuple):
    """`load()` makes the decoder, and `call(decoder, path, text)` uses it."""

    load: Callable
    call: Callable
    command: str = ""  # where $audio and $text stand for the take's
    route: str = ""
    form: tuple = ()
    prepare: Callable | None = None  # (decoder, take), for what stands in for the text
    long: str = "python"  # which interfaces get 10 minutes in a default run: all, python or none


def score(scorer, path, text):
    return scorer.score(path, text)


def align(aligner, path, text):
    return aligner.align(path, text)


def recognize(recognizer, path, _text):
    return recognizer.recognize(path)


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


def prompt(decoder, take):
    return decoder.prepare(take.text)


def scoring(method, **more):
    command = f"score $audio $text --method {method}"
    return Feature(partial(elocute.Scorer, method), score, command, "score", (), prompt, **more)


def recognising(long="python", **options):
    flags = "".join(f" --{name} {value}" for name, value in options.items())
    load = partial(elocute.Recognizer, **options)
    return Feature(load, recognize, f"recognize $audio{flags}", "recognize", long=long)


def track(function):
    return Feature(lambda: None, lambda _, path, _text: function(path), long="all")


FEATURES = {
    "score": scoring("learned", long="all"),
    "score, posterior": scoring("posterior"),
    "score, nbest": scoring("nbest"),
    "score and HTML report": scoring("learned")._replace(
        call=report, command="score $audio $text --html out.html", form=[("format", "html")]
    ),
    "score, streamed": Feature(
        elocute.Scorer, lambda s, path, text: streamed(s.stream(text), path), prepare=prompt
    ),
    "align": Feature(elocute.Aligner, align, "align $audio $text", "align", (), prompt, "all"),
    "align and TextGrid": Feature(
        elocute.Aligner,
        lambda *arguments: to_textgrid(align(*arguments)),
        "align $audio $text --textgrid out.TextGrid",
        "align",
        [("format", "textgrid")],
        prompt,
    ),
    "transcribe": recognising("all"),
    "transcribe, streamed": Feature(
        elocute.Recognizer, lambda r, path, _: streamed(r.stream(), path), route="live"
    ),
    "one word of 10,000": recognising("none", words="10000.txt"),  # it takes a minute at most
    "word loop": recognising(words="100.txt", loop="words"),
    "phone loop": recognising(loop="phones"),
    "grammar": recognising(grammar="100.jsgf"),
    "compare": Feature(
        lambda: None,
        compare,
        "compare $audio $audio $text",
        "compare",
        prepare=lambda _, take: elocute.Reference(*take),
    ),
    "mfcc": track(elocute.mfcc),
    "pitch": track(elocute.pitch),
    "formants": track(elocute.formants),
}


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    """With the lists and the grammar that the features name."""
    folder = tmp_path_factory.mktemp("interfaces")
    words = (data / "words/vocabulary.txt").read_text(encoding="utf-8").split()
    (folder / "10000.txt").write_text("\n".join(words))
    (folder / "100.txt").write_text("\n".join(words[::100]))
    choice = " | ".join(words[::100])
    (folder / "100.jsgf").write_text(f"#JSGF V1.0; grammar g; public <s> = ({choice})+;")
    return folder


@pytest.fixture(scope="module")
def sizes(corpus, folder):
    """Lists of takes: the words and sentences nearest to 1 s and 5 s, and passages in a row."""

    def decoded(rows):
        return ((int16_samples(row["audio"]), row["text"]) for row in rows)

    def saved(name, samples, text):
        (folder / f"{name}.wav").write_bytes(encode(samples))
        return Take(folder / f"{name}.wav", text)

    def nearest(name, seconds):
        pairs = sorted(decoded(corpus(name)[::3]), key=lambda p: abs(len(p[0]) / RATE - seconds))
        return [saved(f"{seconds}-{i}", *pair) for i, pair in enumerate(pairs[:SHORT_TAKES])]

    joined = accumulate(
        decoded(corpus("native/dev")), lambda a, b: (np.append(a[0], b[0]), f"{a[1]} {b[1]}")
    )
    long = saved("long", *next(pair for pair in joined if len(pair[0]) >= 600 * RATE))
    return nearest("words/dev", 1), nearest("learners/dev", 5), [long]


def seconds_of(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def warmed_up(feature):
    """A new decoder, which has loaded everything and seen none of the prompts."""
    call = partial(feature.call, decoder := feature.load())
    call(demo.AUDIO, demo.PROMPT)
    return decoder, call


def pairs_of(feature, decoder, takes, prepared):
    return [(t.path, feature.prepare(decoder, t)) for t in takes] if prepared else takes


def in_python(feature, takes, prepared=False):
    decoder, call = warmed_up(feature)
    pairs = pairs_of(feature, decoder, takes, prepared)
    return statistics.median(seconds_of(call, *pair) for pair in pairs)


def in_batch(feature, takes, prepared=False):
    """Per recording, on the runner behind `score_many` and `--manifest`, with every core."""
    decoder, call = warmed_up(feature)
    rows, outcomes = batch.numbered(map(tuple, pairs_of(feature, decoder, takes, prepared))), []
    seconds = seconds_of(outcomes.extend, batch.run(call, list(rows)))
    assert not [outcome for outcome in outcomes if isinstance(outcome, batch.Failure)]
    return seconds / len(takes)


def by_command(feature, takes):
    def run(take):
        given = {"$audio": take.path, "$text": take.text}
        arguments = [given.get(word, word) for word in feature.command.split()]
        command = [sys.executable, "-m", "elocute", *arguments, "--json"]
        json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    return statistics.median(seconds_of(run, take) for take in takes[:COMMAND_TAKES])


def by_service(feature, takes):
    """On loopback, with the client in the same process."""
    decoder = feature.load()
    kinds = {"scorer": elocute.Scorer, "recognizer": elocute.Recognizer}
    given = {name: decoder for name, kind in kinds.items() if isinstance(decoder, kind)}
    with (
        serving(create_app(**given, limits=Limits(timeout=600))) as address,
        httpx.Client(base_url=address, timeout=600, trust_env=False) as client,
    ):

        def post(take):
            names = ["audio", "reference"][: 1 + (feature.route == "compare")]
            files = dict.fromkeys(names, take.path.read_bytes())
            form = {"text": take.text, **dict(feature.form)}
            client.post(feature.route, files=files, data=form).raise_for_status()

        def converse(take):
            with connect(f"{address.replace('http', 'ws')}/live", proxy=None) as socket:
                for message in *chunks(take.path), "end":
                    socket.send(message)
                    assert "text" in json.loads(socket.recv())

        ask = converse if feature.route == "live" else post
        ask(Take(demo.AUDIO, demo.PROMPT))
        return statistics.median(seconds_of(ask, take) for take in takes)


@pytest.mark.parametrize("name", FEATURES)
def test_feature(name, sizes, folder, whole_corpus, table_row, monkeypatch):
    monkeypatch.chdir(folder)
    feature, cells = FEATURES[name], {}
    interfaces = {
        "Python": in_python,
        "Python, prepared": feature.prepare and partial(in_python, prepared=True),
        "Batch": in_batch,
        "Batch, prepared": feature.prepare and partial(in_batch, prepared=True),
        "Command": feature.command and by_command,
        "Service": feature.route and by_service,
    }
    for heading, timer in interfaces.items():
        wanted = feature.long == "all" or whole_corpus or heading == "Python"
        chosen = sizes if wanted and feature.long != "none" else sizes[:2]
        times = [rounded(1000 * timer(feature, takes)) for takes in chosen if timer]
        cells[heading] = " / ".join(times)
    table_row(TITLE, {"Feature": name, **cells})
