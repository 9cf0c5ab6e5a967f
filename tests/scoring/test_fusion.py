"""The engine's fusion agrees with the plain formulas, whatever the lengths of the words."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from elocute.scoring.learned import weights
from elocute.scoring.learned.evidence import Evidence
from elocute.scoring.learned.fusion import Fusion

LAYERS = weights.load(None, "learned", Fusion).layers
MEMBERS, FEATURES, FACTS = LAYERS["phone"][0].groups, LAYERS["sound"][0].weights.shape[1], 13


def random_evidence(lengths, features=FEATURES):
    random = np.random.default_rng(0)
    phones, facts = random.normal(0, 0.3, (sum(lengths), features)), random.normal(0, 1, FACTS)
    return Evidence((np.cumsum(lengths) - lengths).tolist(), phones, facts, None, [], [], [])


def stage(name, *parts):
    """Every value is [items or 1, members or 1, units]."""
    shape = np.broadcast_shapes(*(part.shape[:2] for part in parts))
    values = np.concatenate([np.broadcast_to(p, (*shape, p.shape[2])) for p in parts], axis=2)
    for layer in LAYERS[name]:
        by_tap = layer.weights.transpose(0, 2, 1)
        matrices = by_tap.reshape(layer.groups, len(layer.bias) // layer.groups, -1)
        values = np.einsum("gou,igu->igo", matrices, values.reshape(shape[0], layer.groups, -1))
        values = values + layer.bias.reshape(layer.groups, -1)
        values = np.maximum(values, 0) if layer.rectify else values
    return values if name.endswith("head") else values.reshape(shape[0], MEMBERS, -1)


@pytest.mark.parametrize("lengths", [[1], [3, 1, 4], [2] * 16, [40, 1] + [1] * 35])
def test_the_fusion_matches_the_formulas(lengths):
    evidence = random_evidence(lengths)

    def by_word(values, pool):
        return np.array([pool(run, axis=0) for run in np.split(values, evidence.word_starts[1:])])

    def overall(values):
        return values.mean(axis=0, keepdims=True)

    facts, sound = evidence.sentence[None, None], stage("sound", evidence.phones[:, None])
    padded = np.concatenate([sound[:1], sound, sound[-1:]])
    neighbours = stage("neighbours", padded[:-2], sound, padded[2:])
    in_word = np.repeat(by_word(sound, np.mean), lengths, axis=0)
    phone = stage("phone", sound, neighbours, in_word, overall(sound), facts)
    word = stage("word", by_word(phone, np.mean), by_word(phone, np.max), overall(phone))
    sentence = stage("sentence", overall(sound), overall(phone), overall(word), facts)

    fusion = Fusion(LAYERS)
    hidden, ratings = fusion.hidden(evidence), fusion.rate(evidence)
    for level, units in {"phone": phone, "word": word, "sentence": sentence}.items():
        assert_allclose(hidden[level].T, units.reshape(len(units), -1), atol=1e-4)
        logits = stage(f"{level} head", units).ravel()
        assert_allclose(ratings[level], 1 / (1 + np.exp(-logits)), atol=1e-5)


@pytest.mark.parametrize("starts", [[], [1], [0, 0], [0, 3, 2], [0, 5], [0, -1]])
def test_words_that_do_not_divide_the_phones_are_refused(starts):
    with pytest.raises(ValueError, match="do not divide"):
        Fusion(LAYERS).rate(random_evidence([5])._replace(word_starts=starts))


def test_evidence_of_another_width_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        Fusion(LAYERS).rate(random_evidence([5], FEATURES - 1))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [({"stride": 2}, "not dense"), ({"bias": np.array([np.nan])}, "not finite")],
)
def test_unusable_layers_are_refused(change, complaint):
    with pytest.raises(ValueError, match=complaint):
        Fusion({**LAYERS, "word head": [replace(LAYERS["word head"][0], **change)]})


def test_a_missing_stage_is_named():
    with pytest.raises(ValueError, match="'word' is missing"):
        Fusion({name: layers for name, layers in LAYERS.items() if name != "word"})
