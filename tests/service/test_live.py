"""Recognition over the WebSocket."""

import json
from contextlib import ExitStack

import numpy as np
import pytest
from websockets.sync.client import connect

from elocute.audio import load
from elocute.demo import AUDIO
from service.servers import wait_until

SAMPLES = np.pad(load(AUDIO, None, 16000).samples * 32767, (0, 16000)).astype("<i2")


@pytest.fixture
def live(address, client):
    yield lambda query="": connect(f"ws{address[4:]}live{query}", proxy=None)
    wait_until(lambda: client.get("health").json()["streams"] == 0)


def ask(socket, message):
    socket.send(message)
    return json.loads(socket.recv(60))


def test_each_utterance_has_partial_results_and_then_a_final_one(live):
    with live() as socket:
        chunks = np.array_split(np.tile(SAMPLES, 2), 32)
        answers = [ask(socket, chunk.tobytes()) for chunk in chunks] + [ask(socket, "end")]
        assert list(socket) == []
    assert sum(a["final"] and "from our kitchen window" in a["text"] for a in answers) == 2
    assert any(answer["text"] and not answer["final"] for answer in answers)


def test_endless_silence_is_cut_into_pieces(live):
    with live("?sample_rate=8000") as socket:
        assert [ask(socket, bytes(320_000))["final"] for _ in range(3)] == [False, True, False]
        assert ask(socket, "end")["words"] == []


@pytest.mark.parametrize(
    ("message", "cause"),
    [("hello", "binary"), (b"odd", "16-bit"), (bytes(2 << 20), "bytes")],
    ids=["text", "odd", "large"],
)
def test_a_bad_message_is_answered_with_its_cause(live, message, cause):
    with live() as socket:
        assert cause in ask(socket, message)["detail"]


@pytest.mark.parametrize("rate", ["fast", "100"])
def test_a_bad_rate_is_answered_with_its_cause(live, rate):
    with live(f"?sample_rate={rate}") as socket:
        assert "rate" in json.loads(socket.recv(60))["detail"]


def test_streams_past_the_limit_are_refused(live):
    with ExitStack() as stack:
        for _ in range(4):
            ask(stack.enter_context(live()), b"\0\0")
        assert json.loads(stack.enter_context(live()).recv(60))["kind"] == "Busy"
