"""Run the `elocute` command, in this process or in one of its own."""

import json
import os
import signal
import subprocess
import sys
from typing import NamedTuple

from elocute.demo import AUDIO, PROMPT

COMMAND = [sys.executable, "-m", "elocute"]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def start(*arguments, env=None, **streams):
    """A process whose output is piped, unless `streams` say otherwise."""
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        env={**os.environ, "COLUMNS": "80", "TERM": "xterm", "NO_COLOR": "", **(env or {})},
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
    )


def finish(process):
    out, err = process.communicate(timeout=60)
    return Ran(process.returncode, (out or b"").decode(), (err or b"").decode())


def write_manifest(folder, rows):
    """Each row is the demo, but for the fields that it gives."""
    lines = (
        json.dumps({"id": f"r{number}", "audio": str(AUDIO), "text": PROMPT, **row})
        for number, row in enumerate(rows)
    )
    path = folder / "list.jsonl"
    path.write_text("\n".join(lines))
    return path


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
