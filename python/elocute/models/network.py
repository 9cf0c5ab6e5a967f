"""The layers of a small convolutional network, as stored and as the engine takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from elocute import _engine
from elocute.models.store import Stored

_OPTIONS = ("dilation", "stride", "groups", "rectify", "residual")


@dataclass(frozen=True)
class Layer:
    """See engine/acoustic/network.h."""

    weights: NDArray[np.float32]  # [outputs, inputs / groups, taps]
    bias: NDArray[np.float32]
    dilation: int = 1
    stride: int = 1
    groups: int = 1
    rectify: bool = False
    residual: bool = False


def build(layers: Sequence[Layer], quantise: bool = False) -> _engine.Network:
    """The engine's network. Raises `ValueError` if the layers do not fit together."""
    if not all(
        np.isfinite(layer.weights).all() and np.isfinite(layer.bias).all() for layer in layers
    ):
        raise ValueError("a weight is not finite")
    return _engine.Network([_engine.Layer(**vars(layer)) for layer in layers], quantise)


def pack(networks: Mapping[str, Sequence[Layer]], dtype: DTypeLike = np.float32) -> Stored:
    """Named networks as the settings and arrays that `store.save` takes."""
    options: dict[str, Any] = {}
    arrays = {}
    for name, layers in networks.items():
        options[name] = [{key: getattr(layer, key) for key in _OPTIONS} for layer in layers]
        for i, layer in enumerate(layers):
            arrays[f"{name}.{i}.weights"] = layer.weights.astype(dtype)
            arrays[f"{name}.{i}.bias"] = layer.bias
    return Stored({"networks": options}, arrays)


def unpack(stored: Stored) -> dict[str, list[Layer]]:
    """The networks that `pack` took."""
    return {
        name: [
            Layer(
                stored.arrays[f"{name}.{i}.weights"].astype(np.float32),
                stored.arrays[f"{name}.{i}.bias"],
                **options,
            )
            for i, options in enumerate(layers)
        ]
        for name, layers in stored.settings["networks"].items()
    }
