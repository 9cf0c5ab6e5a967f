"""Find models and dictionaries, and load each once per process."""

import hashlib
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from elocute import simd
from elocute.errors import ModelError
from elocute.files import StrPath
from elocute.models import store, trained
from elocute.models.acoustic import AcousticModel, assemble, explained, read_acoustic_model
from elocute.models.dictionary import Dictionary, read_dictionary
from elocute.models.parameters import Parameters
from elocute.models.sphinx.cursor import read_bytes
from elocute.models.sphinx.folder import read_folder

DEFAULT_MODEL = "en-us-1"
# What our own training would have measured for the default model.
PRIORS_KIND, PRIORS_FILE = "priors", "priors-en-us.npz"
# A model is named by its content. The shipped scoring weights are trained against this one.
_MODEL_FILES = (
    "feat.params feat_params.json feature_transform mdef means mixture_weights sendump "
    "transition_matrices variances"
)
_DEFAULT_DIGEST = "3d997ba6a94abee951375b1c936c28b08a2a36f6630a88e3d7e5ca8ff926d554"


def english_folder() -> Path:
    """Where the pocketsphinx package keeps CMU's English files. Its code is never imported."""
    spec = find_spec("pocketsphinx")
    if spec is None or spec.origin is None:
        raise ModelError("the English model is missing: install pocketsphinx 5.1, which carries it")
    return Path(spec.origin).parent / "model" / "en-us"


def load_model(folder: StrPath | None = None) -> AcousticModel:
    """The model in a folder of our own or of Sphinx's, or the default English one."""
    if folder is None:
        return _default_model()
    path = Path(folder).resolve()
    if not path.is_dir():
        raise ModelError(f"there is no model folder at {folder}")
    return _model(path, modification(path))


def load_parameters(folder: StrPath | None = None) -> Parameters:
    """The arrays that `load_model` builds the same model from."""
    model = load_model(folder)
    path = english_folder() / "en-us" if folder is None else Path(folder)
    if (path / trained.MODEL_FILE).exists():
        return trained.read(path / trained.MODEL_FILE).parameters
    return replace(read_folder(path), **{name: getattr(model, name) for name in trained.MEASURED})


def load_dictionary(path: StrPath | None = None, folder: StrPath | None = None) -> Dictionary:
    """The given dictionary, else the one in the model's folder, else the English one."""
    if path is None and folder is not None and Path(folder, trained.MODEL_FILE).exists():
        path = Path(folder, trained.DICTIONARY_FILE)
    elif path is None:
        found = [] if folder is None else sorted(Path(folder).iterdir())
        found = [f for f in found if f.suffix.lower() in (".dic", ".dict") or f.name == "dict.txt"]
        if len(found) > 1:
            raise ModelError(f"{folder} holds several dictionaries: choose one with `dictionary`")
        path = found[0] if found else english_folder() / "cmudict-en-us.dict"
    return _dictionary(Path(path).resolve(), modification(Path(path)))


def modification(path: Path) -> tuple[tuple[int, int], ...]:
    """Part of a cache's key, so that a file or folder that has changed is read again."""
    try:
        files = sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
        return tuple((status.st_mtime_ns, status.st_size) for status in map(Path.stat, files))
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror or error}") from error


@cache
def _default_model() -> AcousticModel:
    folder = english_folder() / "en-us"
    model = _model(folder.resolve(), modification(folder))
    if model.name != DEFAULT_MODEL:
        raise ModelError(f"the English model in {folder} has changed: reinstall pocketsphinx 5.1")
    return model


@lru_cache(maxsize=4)
def _model(folder: Path, _modification: object) -> AcousticModel:
    simd.apply_setting()
    if (folder / trained.MODEL_FILE).exists():
        with explained(folder):
            stored = trained.read(folder / trained.MODEL_FILE)
            return assemble(stored.parameters, stored.name)
    if (folder / trained.UNFINISHED).is_dir():
        raise ModelError(f"the model in {folder} is unfinished: run its training again to resume")
    digest = hashlib.sha256()
    for name in _MODEL_FILES.split():
        if (folder / name).exists():
            digest.update(read_bytes(folder / name))
    found = digest.hexdigest()
    if found != _DEFAULT_DIGEST:
        return read_acoustic_model(folder, f"custom-{found[:12]}")
    measured = store.load(store.SHIPPED / PRIORS_FILE, PRIORS_KIND).settings
    return replace(
        read_acoustic_model(folder, DEFAULT_MODEL),
        **{name: tuple(measured[name]) for name in trained.MEASURED},  # type: ignore[arg-type]
    )


@lru_cache(maxsize=4)
def _dictionary(path: Path, _modification: object) -> Dictionary:
    return read_dictionary(path)
