"""A run gives the same model however it is spread or interrupted, and replaces nothing unasked."""

import shutil

import pytest

from batch.test_cluster import local_cluster
from cli.commands import start
from elocute import Aligner, ManifestError, ModelError, OptionError
from elocute.batch import dask_executor
from elocute.training.acoustic import Pass, train


def test_a_killed_run_resumes_to_the_same_model(toy, tmp_path):
    inputs = "--manifest", toy.manifest, "--dictionary", toy.dictionary, "--output", tmp_path
    with start("train", *inputs, "--tied-states=50", "--gaussians=2") as process:
        next(line for line in process.stderr if line.startswith(b"Pass 2 "))
        process.kill()
    with pytest.raises(ModelError, match="unfinished"):
        Aligner(model=tmp_path)
    with pytest.raises(OptionError, match="an unfinished run"):
        train(toy.manifest, toy.dictionary, tmp_path, gaussians=1)

    events = []
    report = train(toy.manifest, toy.dictionary, tmp_path, **toy.sizes, jobs=1, log=events.append)
    assert report == toy.report
    assert next(event for event in events if isinstance(event, Pass)).number > 2


def test_dask_workers_give_the_same_model(toy, tmp_path):
    with local_cluster(n_workers=2) as cluster, dask_executor(cluster.scheduler_address) as pool:
        assert (
            train(toy.manifest, toy.dictionary, tmp_path, **toy.sizes, executor=pool) == toy.report
        )


def test_a_finished_model_is_kept_until_its_replacement_is_whole(toy, tmp_path):
    folder = shutil.copytree(toy.model, tmp_path / "model")
    again = train(toy.manifest, toy.dictionary, folder, **toy.sizes)
    assert (again.model, again.passes) == (toy.report.model, ())
    smaller = {"tied_states": 0, "gaussians": 1}
    with pytest.raises(OptionError, match="another model"):
        train(toy.manifest, toy.dictionary, folder, **smaller)

    def meanwhile(_):
        row = toy.dev[0]
        assert Aligner(model=folder).align(row["audio"], row["text"]).model == toy.report.model
        with pytest.raises(ManifestError, match="another run"):
            train(toy.manifest, toy.dictionary, folder, overwrite=True)

    replaced = train(toy.manifest, toy.dictionary, folder, **smaller, overwrite=True, log=meanwhile)
    assert replaced.model != toy.report.model


@pytest.mark.parametrize("name", ["dictionary.dict", "mdef", "unfinished/notes.txt", "."])
def test_the_users_own_files_are_left_alone(toy, tmp_path, name):
    path = tmp_path / "output" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine")
    with pytest.raises(OptionError):
        train(toy.manifest, toy.dictionary, tmp_path / "output")
    assert path.read_text() == "mine"


def test_a_model_that_lost_its_dictionary_is_not_taken_for_finished(toy, tmp_path):
    folder = shutil.copytree(toy.model, tmp_path / "model")
    (folder / "dictionary.dict").unlink()
    train(toy.manifest, toy.dictionary, folder, **toy.sizes)
    assert (folder / "dictionary.dict").read_bytes() == (toy.model / "dictionary.dict").read_bytes()
