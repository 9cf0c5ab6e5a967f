"""The output folder: a finished model, and until then whatever a killed run resumes from."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from elocute.batch.locking import exclusive
from elocute.errors import ModelError, OptionError
from elocute.files import StrPath, write_text
from elocute.models import trained
from elocute.models.parameters import Parameters
from elocute.models.trained import DICTIONARY_FILE, MODEL_FILE, UNFINISHED, Trained

_LOCK = "elocute.lock"  # also tells our folder from one of the user's with the same name


class Workspace:
    """`work` is itself a model's folder, which holds the latest checkpoint."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self.folder, self.work = folder, folder / UNFINISHED
        self._fingerprint = fingerprint

    def ours(self, folder: Path) -> Trained | None:
        """The model in `self.folder` or `self.work`, if it comes from these very inputs."""
        try:
            found = trained.read(folder / MODEL_FILE)
        except ModelError:
            return None
        return found if found.training.get("fingerprint") == self._fingerprint else None

    def shard(self, number: int) -> Path:
        return self.work / "shards" / f"{number}.bin"

    def save(self, folder: Path, parameters: Parameters, notes: Mapping[str, Any]) -> str:
        """Write the model of `self.folder` or `self.work`, and return its name."""
        training = {"fingerprint": self._fingerprint, **notes}
        return trained.write(folder / MODEL_FILE, parameters, training)

    def clear(self) -> None:
        """Start afresh. The checkpoint goes first, since it vouches for the rest."""
        (self.work / MODEL_FILE).unlink(missing_ok=True)
        for path in self.work.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            elif path.name != _LOCK:
                path.unlink()

    def remove(self) -> None:
        self.clear()
        shutil.rmtree(self.work)


@contextmanager
def opened(output: StrPath, fingerprint: str, overwrite: bool) -> Iterator[Workspace]:
    """Hold the folder for one run. Other inputs' work is replaced only with `overwrite`."""
    space = Workspace(Path(output).resolve(), fingerprint)
    lock = space.work / _LOCK
    if space.work.exists() and not lock.exists() and any(space.work.glob("*")):
        raise OptionError(f"{space.work} is in the way: choose another output folder")
    if (space.folder / "mdef").exists():
        raise OptionError(f"{output} holds a Sphinx model: choose another output folder")
    try:
        space.work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OptionError(f"cannot make the folder {output}: {error.strerror}") from error
    with exclusive(lock):
        try:
            if not (overwrite or space.ours(space.work) or space.ours(space.folder)):
                _refuse_to_replace(space)
            yield space
        finally:
            if lock.exists() and not (space.work / MODEL_FILE).exists():
                space.remove()


def write_dictionary(folder: Path, text: str) -> None:
    write_text(folder / DICTIONARY_FILE, text)


def _refuse_to_replace(space: Workspace) -> None:
    for path, what in (
        (space.folder / MODEL_FILE, "another model"),
        (space.folder / DICTIONARY_FILE, f"a {DICTIONARY_FILE}"),
        (space.work / MODEL_FILE, "an unfinished run on other recordings or settings"),
    ):
        if os.path.lexists(path):
            raise OptionError(
                f"{space.folder} holds {what}: choose another folder, or ask to overwrite it"
            )
