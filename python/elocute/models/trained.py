"""Write and read our own acoustic models."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.models import mapped, store
from elocute.models.front_end import FrontEndSettings
from elocute.models.parameters import Mixtures, Parameters, Topology

# What a model's folder holds. The last is there only until training ends.
MODEL_FILE, DICTIONARY_FILE, UNFINISHED = "acoustic.bin", "dictionary.dict", "unfinished"
MEASURED = ("prior_mean", "phone_likelihoods", "phone_reliabilities")
_KIND = "acoustic"


class Trained(NamedTuple):
    """`training` says how the model was made, and has no effect on it."""

    name: str
    parameters: Parameters
    training: dict[str, Any]


def write(path: Path, parameters: Parameters, training: Mapping[str, Any]) -> str:
    """Write the model atomically. Returns its name, which is a digest of its parameters."""
    settings: dict[str, Any] = {
        "front_end": asdict(parameters.settings),
        **{name: getattr(parameters, name) for name in MEASURED},
    }
    arrays: dict[str, NDArray[Any]] = {}
    for part in "topology", "mixtures", "typical_speech":
        if found := getattr(parameters, part):
            values = {field.name: getattr(found, field.name) for field in fields(found)}
            settings[part] = {k: v for k, v in values.items() if isinstance(v, tuple)}
            arrays |= {f"{part}.{k}": v for k, v in values.items() if k not in settings[part]}
    if parameters.projection is not None:
        arrays["projection"] = parameters.projection
    digest = hashlib.sha256(json.dumps(settings).encode())
    for array in arrays.values():
        digest.update(np.ascontiguousarray(array).data)
    name = f"custom-{digest.hexdigest()[:12]}"
    mapped.save(path, _KIND, settings | {"name": name, "training": training}, arrays)
    return name


def read(path: Path) -> Trained:
    """Map the file. Its arrays are checked when the engine takes them."""
    settings, arrays = mapped.load(path, _KIND)

    def part(name: str) -> dict[str, Any]:
        prefix = f"{name}."
        found = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
        return found | {key: tuple(value) for key, value in dict(settings[name]).items()}

    with store.reading(path):
        parameters = Parameters(
            FrontEndSettings(**settings["front_end"]),
            Topology(**part("topology")),
            Mixtures(**part("mixtures")),
            arrays.get("projection"),
            Mixtures(**part("typical_speech")) if "typical_speech" in settings else None,
            *(tuple(map(float, settings[name])) for name in MEASURED),
        )
        return Trained(str(settings["name"]), parameters, dict(settings["training"]))
