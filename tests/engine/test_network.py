"""The network agrees with a slow NumPy convolution."""

from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_allclose

from elocute import _engine


class Layer(NamedTuple):
    weights: np.ndarray
    bias: np.ndarray
    dilation: int = 1
    stride: int = 1
    groups: int = 1
    rectify: bool = False
    residual: bool = False

    def __call__(self, values):
        outputs, share, taps = self.weights.shape
        centres = np.arange(0, values.shape[1], self.stride)
        times = centres + self.dilation * (np.arange(taps)[:, None] - taps // 2)
        window = values[:, np.clip(times, 0, values.shape[1] - 1)]
        sums = np.einsum(
            "goik,gikt->got",
            self.weights.reshape(self.groups, -1, share, taps),
            window.reshape(self.groups, share, taps, -1),
        )
        sums = sums.reshape(outputs, -1) + self.bias[:, None]
        sums = np.maximum(sums, 0) if self.rectify else sums
        return sums + values[:, centres] if self.residual else sums


def layer(rng, inputs, outputs, taps=1, **options):
    weights = rng.normal(0, 0.4, (outputs, inputs // options.get("groups", 1), taps))
    return Layer(weights, rng.normal(size=outputs), **options)


def network(*layers):
    return _engine.Network([_engine.Layer(*each) for each in layers])


@pytest.mark.parametrize("frames", [1, 16, 33, 101])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"taps": 5, "rectify": True},
        {"taps": 4, "dilation": 9},
        {"taps": 3, "stride": 3},
        {"taps": 3, "groups": 2},
        {"taps": 7, "groups": 14},
        {"taps": 3, "dilation": 2, "rectify": True, "residual": True},
    ],
    ids=str,
)
def test_a_layer_is_a_convolution_with_the_edges_repeated(instruction_set, rng, options, frames):
    one, values = layer(rng, 14, 14, **options), rng.normal(size=(14, frames))
    assert_allclose(network(one).run(_engine.Frames(values)).array, one(values), atol=1e-4)


def test_every_number_of_outputs_is_tiled_fully(instruction_set, rng):
    values = rng.normal(size=(5, 20))
    for outputs in range(1, 27):
        one = layer(rng, 5, outputs)
        assert_allclose(network(one).run(_engine.Frames(values)).array, one(values), atol=1e-4)


@pytest.mark.parametrize("frames", [1, 7, 96, 97, 200])
def test_posteriors_are_a_softmax_at_the_inputs_frame_rate(instruction_set, rng, frames):
    first = layer(rng, 6, 20, taps=3, stride=2, rectify=True)
    second = layer(rng, 20, 11, taps=3, stride=3)
    values = rng.normal(0, 8, (6, frames))
    logits = second(first(values))
    expected = np.repeat(logits - np.logaddexp.reduce(logits), 6, axis=1)[:, :frames]
    scorer = _engine.NetworkScorer(network(first, second), _engine.Frames(values))
    assert_allclose(scorer.posteriors.array, expected, atol=2e-4)
    assert_allclose(scorer.score_all(11).array, expected, atol=2e-4)


@pytest.mark.parametrize(
    ("shapes", "complaint"),
    [
        ([], "needs a layer"),
        ([(4, 5, {}), (6, 2, {})], "the one before"),
        ([(4, 5, {"residual": True})], "keep its width"),
        ([(4, 4, {"residual": True, "stride": 2})], "its rate"),
        ([(4, 5, {"groups": 2})], "its shape"),
        ([(4, 4, {"stride": 0})], "its shape"),
        ([(4, 4, {"stride": 2**31 - 1})], "too many frames"),
        ([(4, 4, {"stride": 64})] * 6, "too many frames"),
        ([(4, 4, {"taps": 5, "dilation": 2**30})], "too many frames"),
    ],
)
def test_layers_that_cannot_work_are_refused(rng, shapes, complaint):
    with pytest.raises(ValueError, match=complaint):
        network(*(layer(rng, inputs, outputs, **options) for inputs, outputs, options in shapes))


def test_input_of_another_width_is_refused(rng):
    with pytest.raises(ValueError, match="width"):
        network(layer(rng, 4, 4)).run(_engine.Frames(np.zeros((5, 9))))


@pytest.mark.parametrize(
    "options", [{"taps": 3, "residual": True}, {"stride": 2}, {"taps": 31}], ids=str
)
def test_integers_stay_within_a_thousandth_of_the_floats(instruction_set, rng, options):
    one, values = layer(rng, 36, 36, **options), rng.normal(size=(36, 50))
    found = _engine.Network([_engine.Layer(*one)], quantise=True).run(_engine.Frames(values)).array
    assert_allclose(found, one(values), atol=np.abs(one(values)).max() / 1000)


@pytest.mark.parametrize("size", [0, 1e-30, 1, 1e15])
def test_the_largest_possible_sum_of_integers_does_not_overflow(instruction_set, size):
    one, values = Layer(np.full((1, 2000, 3), -0.7), np.zeros(1)), np.full((2000, 20), size)
    found = _engine.Network([_engine.Layer(*one)], quantise=True).run(_engine.Frames(values)).array
    assert_allclose(found, one(values), rtol=0.01, atol=1e-15)


@pytest.mark.parametrize("frames", [1300, 4001])
def test_a_long_input_has_no_seams(rng, frames):
    layers = layer(rng, 3, 4, taps=5, stride=2), layer(rng, 4, 2, taps=4, dilation=3)
    values = rng.normal(size=(3, frames))
    found = network(*layers).run(_engine.Frames(values)).array
    assert_allclose(found, layers[1](layers[0](values)), atol=1e-4)
