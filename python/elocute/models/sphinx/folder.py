"""Put the files of a Sphinx folder together as one model's parameters."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.models.front_end import FrontEndSettings
from elocute.models.parameters import VARIANCE_FLOOR, WEIGHT_FLOOR, Mixtures, Parameters, Topology
from elocute.models.sphinx.definition import Definition, read_definition
from elocute.models.sphinx.parameters import Codebooks, read_codebooks, read_sendump, read_tensor
from elocute.models.sphinx.settings import read_settings
from elocute.models.sphinx.triphones import complete


def read_folder(folder: Path) -> Parameters:
    """Raises `ModelError` for a damaged file, and `ValueError` for files that disagree."""
    definition = read_definition(folder / "mdef")
    as_json = folder / "feat_params.json"
    settings = read_settings(as_json if as_json.exists() else folder / "feat.params")
    means, variances = read_codebooks(folder / "means"), read_codebooks(folder / "variances")
    if means[1:] != variances[1:] or means.values.shape != variances.values.shape:
        raise ValueError("its means and variances differ in shape")
    if variances.values.min() < 0:
        raise ValueError("a variance is negative")
    _mend_variances(variances)
    weights = _read_weights(folder, definition.senone_count, means)
    topology = complete(definition, read_tensor(folder / "transition_matrices"))
    codebooks = _codebooks(definition, topology.base_state, len(means.values))
    widths = tuple(means.stream_widths)
    mixtures = Mixtures(widths, means.values, variances.values, weights, codebooks)
    if (transform := folder / "feature_transform").exists():
        return Parameters(settings, topology, mixtures, read_tensor(transform)[0, : sum(widths)])
    settings.build()  # refuses absurd sizes before any layout is listed
    typical_speech = _typical_speech(settings, topology, mixtures)
    return Parameters(settings, topology, mixtures, typical_speech=typical_speech)


def _mend_variances(variances: Codebooks) -> None:
    """Training can collapse a Gaussian onto one repeated frame, such as digital silence. It would
    outscore all others there by far, whatever its phone, so it gets its stream's mean variance.
    """
    np.maximum(variances.values, VARIANCE_FLOOR, out=variances.values)
    edges = np.cumsum(variances.stream_widths[:-1], dtype=int) * variances.gaussians
    for stream in np.split(variances.values, edges, axis=1):
        gaussians = stream.reshape(len(stream), variances.gaussians, -1)
        gaussians[gaussians.max(axis=2) <= VARIANCE_FLOOR] = gaussians.mean(axis=(0, 1))


def _read_weights(folder: Path, senones: int, means: Codebooks) -> NDArray[np.float32]:
    shape = senones, len(means.stream_widths), means.gaussians
    if (folder / "sendump").exists():
        weights = read_sendump(folder / "sendump", *shape)
    else:
        weights = read_tensor(folder / "mixture_weights")
    if weights.shape != shape or weights.min() < 0:
        raise ValueError("its mixture weights do not match its senones and Gaussians")
    weights /= np.maximum(weights.sum(axis=2, keepdims=True), 1e-30)
    np.maximum(weights, WEIGHT_FLOOR, out=weights)
    return weights


def _codebooks(
    definition: Definition, base_state: NDArray[np.int32], count: int
) -> NDArray[np.int32]:
    """Each senone's codebook. Their number tells the kind of model."""
    if count == definition.senone_count:
        return np.arange(count, dtype=np.int32)
    if count == len(definition.phones):
        return np.array(base_state // definition.senones.shape[1], np.int32)
    if count == 1:
        return np.zeros_like(base_state)
    raise ValueError(f"its {count} codebooks are not one in all, one per phone or one per senone")


def _typical_speech(
    settings: FrontEndSettings, topology: Topology, mixtures: Mixtures
) -> Mixtures | None:
    """One mixture of all the speech states, over the plain cepstra, if the model has those."""
    layout = settings.layout()
    features = [layout[i] for i in settings.stream_order(len(layout))]
    wanted = [(cepstrum, _engine.Derivative.NONE) for cepstrum in range(settings.cepstra)]
    mean_free = settings.mean_normalisation != "none" and not settings.unit_variance
    speech = ~np.array(topology.filler)
    fits = len(features) == sum(mixtures.stream_widths) and set(wanted) <= set(features)
    if not (mean_free and speech.any() and fits):
        return None
    columns = [features.index(feature) for feature in wanted]
    means, variances = (
        moment[speech][..., columns].reshape(1, -1, len(columns))
        for moment in mixtures.collapsed(topology.plain_senones)
    )
    weights = np.full(means.shape[:2], 1 / means.shape[1])
    return Mixtures.continuous(means - means.mean(axis=1), variances, weights)
