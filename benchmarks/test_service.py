"""The service under load on loopback, beside the library on the same two cores and files.

The clients share those cores, so they are plain sockets with their requests made beforehand.
"""

import json
import os
import re
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import psutil
import pytest

import elocute
from audio_files import encode
from elocute import demo
from elocute.bench.clips import int16_samples

CLIENTS, ROUNDS = 8, 5


@pytest.fixture(autouse=True)
def _two_cores():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    yield
    os.sched_setaffinity(0, cores)


@contextmanager
def service(*flags):
    """Give the port and the process of a new `elocute serve`."""
    command = [sys.executable, "-m", "elocute", "serve", "--port", "0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield (
                int(re.search(r":(\d+)/", process.stderr.readline())[1]),
                psutil.Process(process.pid),
            )
        finally:
            process.terminate()


def request(audio, text):
    part = b'--boundary\r\nContent-Disposition: form-data; name="%s"%s\r\n\r\n%s\r\n'
    body = part % (b"text", b"", text.encode()) + part % (b"audio", b'; filename="a"', audio)
    body += b"--boundary--\r\n"
    return (
        b"POST /score HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n"
        b"Content-Type: multipart/form-data; boundary=boundary\r\n\r\n%s" % (len(body), body)
    )


def load(port, requests, clients):
    """Send each request once. Returns each one's status, seconds and body."""

    def client(share):
        answers = []
        with (
            socket.create_connection(("127.0.0.1", port), 120) as link,
            link.makefile("rb") as file,
        ):
            for message in share:
                began = time.perf_counter()
                link.sendall(message)
                head = b"".join(iter(file.readline, b"\r\n"))
                body = file.read(int(re.search(rb"content-length: (\d+)", head)[1]))
                answers.append((int(head.split()[1]), time.perf_counter() - began, body))
        return answers

    with ThreadPoolExecutor(clients) as pool:
        shares = pool.map(client, (requests[i::clients] for i in range(clients)))
        return [answer for share in shares for answer in share]


def test_throughput(corpus, figure):
    pairs = [(row["audio"].read_bytes(), row["text"]) for row in corpus("learners/dev")[::2]]
    requests = [request(*pair) for pair in pairs]
    scorer = elocute.Scorer()
    answers, results = [], []
    with service() as (port, server), ThreadPoolExecutor(2) as pool:

        def timed(job):
            """Wall time, and the processor time of this process and the server together."""
            before = clocks()
            job()
            return (clocks() - before) / len(pairs)

        def clocks():
            return np.array(
                [time.perf_counter(), time.process_time() + sum(server.cpu_times()[:2])]
            )

        rounds = [
            (
                timed(lambda: results.extend(pool.map(lambda pair: scorer.score(*pair), pairs))),
                timed(lambda: answers.extend(load(port, requests, CLIENTS))),
            )
            for _ in range(1 + ROUNDS)
        ]
    library, served = np.array(rounds[1:]).swapaxes(0, 1)  # the first round warms both up
    assert json.loads(answers[0][2]) == results[0].to_dict()
    figure("sentences a second, library on two threads", 1 / np.median(library[:, 0]))
    figure(f"sentences a second, service with {CLIENTS} clients", 1 / np.median(served[:, 0]))
    for clock, share in zip(["wall", "processor"], np.median(library / served, 0), strict=True):
        figure(f"service over library, by {clock} time", share)
    figure("ms, median answer", 1000 * statistics.median(seconds for _, seconds, _ in answers))
    assert Counter(status for status, _, _ in answers) == {200: len(answers)}


def test_refusal_when_the_queue_is_full(passages, figure):
    """Four long readings fill both workers and the queue while short requests keep coming."""
    samples, texts = zip(*passages[:20], strict=True)
    long = request(encode(np.concatenate(samples)), " ".join(texts))
    short = request(encode(samples[0][:64000]), texts[0])
    with service("--queue", "2") as (port, _), ThreadPoolExecutor(1) as pool:
        admitted = pool.submit(load, port, [long] * 4, 4)
        refused = []
        while not admitted.done():
            health = load(port, [b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"], 1)
            if json.loads(health[0][2])["requests"] == 4:
                refused += [s for status, s, _ in load(port, [short], 1) if status == 503]
            time.sleep(0.01)
    assert [status for status, _, _ in admitted.result()] == [200] * 4
    figure("requests refused with 503", len(refused))
    figure("ms, median 503", 1000 * statistics.median(refused))
    figure("ms, slowest 503", 1000 * max(refused))


def test_report(passages, figure):
    samples, texts = zip(*passages[:48], strict=True)
    short = int16_samples(demo.AUDIO), demo.PROMPT
    for audio, text in short, (np.concatenate(samples), " ".join(texts)):
        result = elocute.Scorer().score(audio, text, sample_rate=16000)
        for _ in range(2):  # the first has the imports
            began = time.process_time()
            page = elocute.Report(result, audio, text, sample_rate=16000).html()
        size = f"{result.duration:.1f} s and {len(result.words)} words"
        figure(f"s to make a report on {size}", time.process_time() - began)
        figure(f"MB in a report on {size}", len(page.encode()) / 1e6)
