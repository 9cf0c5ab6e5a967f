"""`serve` and `info`."""

import json
import re
import signal
import socket
import sys

import httpx
import pytest

from cli.commands import finish, start
from elocute import _engine
from elocute.demo import AUDIO, PROMPT


def test_serve_listens_on_loopback_until_ctrl_c(tmp_path):
    (tmp_path / "list.txt").write_bytes("\ufeffOne café.\r\n\r\n Two. \r\n".encode())
    server = start("serve", "--port", 0, "--method", "nbest", "--prompts", tmp_path / "list.txt")
    try:
        address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline().decode())[0]
        with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
            assert client.get("prompts").json() == ["One café.", "Two."]
            answer = client.post(
                "score", files={"audio": AUDIO.read_bytes()}, data={"text": PROMPT}
            )
            assert answer.json()["method"] == "nbest"
    finally:
        server.send_signal(signal.SIGINT)
    assert finish(server) == (130, "", "")


def test_a_port_in_use_is_one_line(elocute):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = elocute("serve", "--port", taken.getsockname()[1])
    assert (status, err.count("\n")) == (1, 1)
    assert "cannot listen on 127.0.0.1" in err


def test_serve_passes_on_the_native_model_and_the_variants(elocute):
    serve = "serve", "--method", "nbest", "--native-language", "es"
    assert "needs native_model" in elocute(*serve, "--variants", "all").err
    assert "absent" in elocute(*serve, "--native-model", "absent").err


def test_without_its_extra_serve_says_what_to_install(elocute, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[service]"' in elocute("serve").err


def test_info_names_the_model_and_the_instruction_set(elocute):
    facts = json.loads(elocute("info", "--json").out)
    assert (facts["model"], facts["instruction set"]) == ("en-us-1", _engine.instruction_set())
    assert "moon" in facts["self-test"]


@pytest.mark.parametrize("command", ["info", "--version"])
def test_a_broken_install_is_still_described(elocute, monkeypatch, command):
    monkeypatch.setenv("ELOCUTE_SIMD", "mmx")
    status, out, _ = elocute(command)
    assert status == 0
    assert "failed: ELOCUTE_SIMD is 'mmx'" in out
