"""The bounds on the queue, on uploads and on time, with a scorer that waits to be let go."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from websockets.sync.client import connect

from elocute.cancellation import checkpoint
from elocute.service import Limits, create_app
from reports.records import RESULT
from service.servers import serving, wait_until

FORM = {"files": {"audio": b"sound"}, "data": {"text": "hi"}}


class HeldScorer:
    method = "held"

    def __init__(self):
        self.go = threading.Event()

    def score(self, audio, text):
        while not self.go.wait(0.005):
            checkpoint()
        return RESULT


@contextmanager
def held(**limits):
    scorer = HeldScorer()
    with (
        serving(create_app(scorer=scorer, limits=Limits(**limits))) as address,
        httpx.Client(base_url=address, trust_env=False, timeout=30) as client,
    ):
        try:
            yield client, scorer.go
        finally:
            scorer.go.set()


def admitted(client):
    return client.get("health").json()["requests"]


def test_a_full_queue_answers_503_and_then_recovers():
    with held(workers=1, queue=2) as (client, go), ThreadPoolExecutor(3) as pool:
        waiting = [pool.submit(client.post, "score", **FORM) for _ in range(3)]
        wait_until(lambda: admitted(client) == 3)
        refused = client.post("score", files={"audio": bytes(5_000_000)}, data={"text": "hi"})
        go.set()
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert [request.result().status_code for request in waiting] == [200] * 3
        assert client.post("score", **FORM).status_code == 200


def test_an_upload_over_the_limit_is_refused_whether_or_not_it_states_its_size():
    with held(upload_mb=0.1) as (client, _):
        stated = client.build_request("POST", "score", files={"audio": bytes(200_000)})
        kind = {"content-type": stated.headers["content-type"]}
        chunked = client.build_request("POST", "score", content=iter([stated.read()]), headers=kind)
        for request in stated, chunked:
            response = client.send(request)
            assert response.status_code == 413
            assert "0.1 MB" in response.json()["detail"]


def test_slow_work_and_a_stalled_upload_give_up_their_places():
    with held(timeout=0.2) as (client, _):
        assert client.post("score", **FORM).status_code == 504
        with socket.create_connection((client.base_url.host, client.base_url.port), 20) as stalled:
            stalled.sendall(
                b"POST /score HTTP/1.1\r\nHost: here\r\nContent-Length: 99\r\n"
                b"Content-Type: multipart/form-data; boundary=b\r\n\r\n"
            )
            assert stalled.recv(99).startswith(b"HTTP/1.1 408")
        assert admitted(client) == 0


def test_work_stops_when_its_client_leaves():
    with held() as (client, _):
        with pytest.raises(httpx.ReadTimeout):
            client.post("score", **FORM, timeout=0.3)
        wait_until(lambda: admitted(client) == 0)


def test_live_recognition_can_be_turned_off():
    with (
        held(streams=0) as (client, _),
        connect(str(client.base_url.copy_with(scheme="ws", path="/live")), proxy=None) as live,
    ):
        assert "live recognition is off" in live.recv(30)
