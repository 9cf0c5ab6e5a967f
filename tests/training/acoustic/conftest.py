"""A small corpus of the invented language, and one model of it that the tests share."""

from types import SimpleNamespace

import pytest

from elocute.training.acoustic import train
from toy_language import write_corpus, write_dictionary


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    toy = SimpleNamespace(
        manifest=folder / "fit.jsonl",
        fit=write_corpus(folder / "fit.jsonl", 70, seed=1),
        dev=write_corpus(folder / "dev.jsonl", 15, seed=2),
        dictionary=write_dictionary(folder / "words.dict"),
        model=folder / "model",
        sizes={"tied_states": 50, "gaussians": 2},
    )
    toy.report = train(toy.manifest, toy.dictionary, toy.model, **toy.sizes, jobs=2)
    return toy
