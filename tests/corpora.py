"""A pytest plugin: the corpora, which are not part of the project."""

import json
import os
from pathlib import Path

import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "corpus: reads the corpora; every user of `data` has it")


def pytest_itemcollected(item):
    if "data" in item.fixturenames:
        item.add_marker("corpus")


@pytest.fixture(scope="session")
def data():
    """The folder of corpora."""
    folder = os.environ.get("ELOCUTE_DATA")
    if not folder:
        pytest.skip("corpus test: set ELOCUTE_DATA to the folder of corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def corpus(data):
    """`corpus("learners/dev")` gives that manifest's rows, with `audio` as a full path."""

    def read(name):
        manifest = data / f"{name}.jsonl"
        rows = map(json.loads, manifest.read_text(encoding="utf-8").splitlines())
        return [{**row, "audio": manifest.parent / row["audio"]} for row in rows]

    return read
