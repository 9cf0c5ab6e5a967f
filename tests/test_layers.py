"""Imports point one way, as docs/architecture.md says."""

import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "python" / "elocute"
LAYERS = (
    "audio batch text",
    "models",
    "lexicon",
    "recognition",
    "prosody",
    "scoring",
    "training",
    "reports",
    "bench service",
    "cli",
)
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names.split()}
IMPORT = re.compile(r"^ *(?:from|import) elocute(?:\.(\w+)| import (.+))", re.MULTILINE)


def test_no_subpackage_imports_one_above_it():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == HEIGHTS.keys()
    upwards = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for owner, height in HEIGHTS.items()
        for path in (PACKAGE / owner).rglob("*.py*")
        if path.suffix != ".pyc"
        for dotted, listed in IMPORT.findall(path.read_text(encoding="utf-8"))
        for name in re.findall(r"\w+", dotted or listed)
        if HEIGHTS.get(name, 0) > height
    ]
    assert upwards == []
