"""The command as a process: pipes, terminals, encodings and signals."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from cli.commands import finish, json_lines, start, write_manifest
from elocute import Aligner
from elocute.demo import AUDIO, PROMPT


def test_audio_is_read_from_a_pipe():
    process = start("align", "-", PROMPT, "--json", stdin=subprocess.PIPE)
    out, _ = process.communicate(AUDIO.read_bytes())
    assert json.loads(out) == Aligner().align(AUDIO, PROMPT).to_dict()


def test_an_ascii_terminal_gets_arpabet_and_escapes():
    text = PROMPT.replace("see", "sée")
    status, out, err = finish(start("align", AUDIO, text, env={"PYTHONIOENCODING": "ascii"}))
    assert (status, err) == (0, "")
    assert "DH@" in out
    assert r"s\xe9e" in out


def test_a_terminal_gets_colour_and_a_progress_bar(tmp_path):
    screen, terminal = pty.openpty()
    manifest = write_manifest(tmp_path, [{}] * 3)
    process = start("align", "--manifest", manifest, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", 0) as file:
        while chunk := file.read(4096):
            shown += chunk
    assert finish(process).status == 0
    assert b"Aligning" in shown
    assert b"\x1b[32mok" in shown


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_is_quiet(tmp_path, flags):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("align", "--manifest", write_manifest(tmp_path, [{}]), *flags, stdout=writer)
    os.close(writer)
    assert finish(process) == (1, "", "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("wb") as full:
        status, _, err = finish(start("align", AUDIO, PROMPT, stdout=full))
    assert (status, err) == (1, "error: cannot write the output: No space left on device\n")


def test_ctrl_c_exits_with_130_and_keeps_what_was_done(tmp_path):
    manifest, output = write_manifest(tmp_path, [{}] * 5000), tmp_path / "out.jsonl"
    process = start(
        *("align", "--manifest", manifest, "--output", output, "--json", "--jobs", 1),
    )
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    status, _, err = finish(process)
    assert (status, err.strip()) == (130, "")
    assert 0 < len(json_lines(output.read_text())) < 5000


@pytest.mark.parametrize(
    ("module", "spared"),
    [("elocute", {"typer", "rich"}), ("elocute.cli.app", {"numpy", "av", "rich"})],
)
def test_imports_load_only_what_they_need(module, spared):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not spared & set(loaded)


def test_json_needs_neither_rich_nor_the_other_commands():
    process = start("align", AUDIO, PROMPT, "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split()[-1] for line in finish(process).err.splitlines()}
    assert "elocute.cli.jobs" in loaded
    assert not {"rich", "elocute.cli.lines"} & loaded
