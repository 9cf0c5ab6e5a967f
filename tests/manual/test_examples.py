"""Run the `python` and `sh` blocks of each page in order, unless marked `<!-- not run: why -->`."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import elocute
from elocute.cli import main
from elocute.service import create_app
from manual.props import lay_out
from service.servers import serving

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(<!-- not run: .+ -->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
SERVICE = "http://127.0.0.1:8000"  # stands for a service that the test starts on a free port
# What would install, serve for ever, or reach an address that the test has not set up.
MUST_BE_MARKED = re.compile(r"pip install|elocute serve|--scheduler|dask_executor|\w://|localhost")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_shell(script, monkeypatch):
    """A plain `elocute` command runs in this process, which has the model loaded already."""
    for line in filter(str.strip, script.replace("\\\n", " ").splitlines()):
        words = shlex.split(line, comments=True)
        if words[:1] == ["elocute"] and not {"|", "&&", ">", "<"} & {*words}:
            monkeypatch.setattr("sys.argv", words)
            with pytest.raises(SystemExit) as stop:
                main()
            assert stop.value.code == 0, line
        else:
            subprocess.run(["bash", "-eo", "pipefail", "-c", line], check=True, timeout=120)


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    assert not {"bash", "shell", "console", "py"} & {language for _, language, _ in blocks}
    examples = [
        (kind, code) for mark, kind, code in blocks if kind in ("python", "sh") and not mark
    ]
    everything = "".join(code for _, code in examples)
    assert not MUST_BE_MARKED.search(everything.replace(SERVICE, ""))
    for program, sign in ("espeak-ng", "take."), ("curl", "curl "):
        if sign in everything and not shutil.which(program):
            pytest.skip(f"needs {program} on PATH")
    lay_out(tmp_path, everything)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    names = {"elocute": elocute}
    with ExitStack() as stack:
        address = stack.enter_context(serving(create_app())) if SERVICE in everything else SERVICE
        for language, code in examples:
            if language == "python":
                exec(compile(code.replace(SERVICE, address), page.name, "exec"), names)
            else:
                run_shell(code.replace(SERVICE, address), monkeypatch)


@each_page
def test_the_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
