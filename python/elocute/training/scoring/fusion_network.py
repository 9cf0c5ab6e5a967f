"""Train the fusion: the PyTorch twin of engine/scoring/fusion.cc, over many sentences at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from elocute.models.network import Layer
from elocute.scoring.learned.rater import SENTENCE_OUTPUTS, Layers, Level
from elocute.training.scoring.examples import Example

SOUND, NEIGHBOURS, PHONE, POOLED = 48, 12, 32, 24  # hidden units per member
_BATCH = 48
_LEVEL_WEIGHTS: dict[Level, float] = {"phone": 1.0, "word": 0.7, "sentence": 8.0}
# Two thousand rated sentences are soon learnt by heart without these.
_FEATURE_DROPOUT, _SOUND_DROPOUT, _FACT_NOISE = 0.1, 0.15, 0.25


def importance(example: Example) -> float:
    """How often an example is drawn. Real ratings lead; the rest keep the model honest."""
    if example.kind == "learners" and example.variant in ("text", "phones"):
        return 0.6 if example.degraded else 1.5
    if (example.kind, example.variant) == ("native", "altered"):
        return 0.2  # there are two for each clip
    return {"altered": 0.35, "off_script": 0.3}.get(example.variant, 0.4) * (
        0.5 if example.kind == "an4" else 1
    )


def error_weights(example: Example) -> tuple[float, float]:
    """How much a wrong phone and a wrong word count.

    Planted errors are rare among a native's words, which would be given the benefit of the doubt.
    But experts forgive learners many such errors, so there they count less than real ratings.
    """
    if example.variant != "altered":
        return 1.0, 1.0
    return (0.4, 0.6) if example.kind == "learners" else (0.8, 1.9)


class Batch(NamedTuple):
    """Sentences end to end."""

    phones: Tensor  # [phones, features]
    facts: Tensor  # [sentences, features]
    word_of_phone: Tensor
    sentence_of_phone: Tensor
    sentence_of_word: Tensor
    completeness: Tensor
    error_weights: Tensor  # [sentences, phone and word]
    targets: dict[Level, Tensor]  # [items, outputs]


def collate(examples: Sequence[Example]) -> Batch:
    evidence = [example.evidence for example in examples if example.evidence]
    lengths = np.concatenate([np.diff(e.word_starts, append=len(e.expected)) for e in evidence])
    sentence_of_word = np.repeat(np.arange(len(evidence)), [len(e.word_starts) for e in evidence])
    return Batch(
        torch.from_numpy(np.concatenate([e.phones for e in evidence])),
        torch.from_numpy(np.stack([e.sentence for e in evidence])),
        torch.from_numpy(np.repeat(np.arange(len(lengths)), lengths)),
        torch.from_numpy(np.repeat(sentence_of_word, lengths)),
        torch.from_numpy(sentence_of_word),
        torch.tensor([example.completeness for example in examples]),
        torch.tensor([error_weights(example) for example in examples]),
        {
            level: torch.from_numpy(np.concatenate([e.targets[level].T for e in examples]))
            for level in _LEVEL_WEIGHTS
        },
    )


class Member(nn.Module):
    """One network of the ensemble."""

    def __init__(self, features: int, facts: int) -> None:
        super().__init__()
        widths = {
            "sound": [features, 64, SOUND],
            "neighbours": [3 * SOUND, NEIGHBOURS],
            "phone": [3 * SOUND + NEIGHBOURS + facts, 48, PHONE],
            "word": [3 * PHONE, POOLED],
            "sentence": [SOUND + PHONE + POOLED + facts, 48, POOLED],
            "phone head": [PHONE, 1],
            "word head": [POOLED, 1],
            "sentence head": [POOLED, len(SENTENCE_OUTPUTS)],
        }
        self.stages = nn.ModuleDict(
            {name: nn.ModuleList(map(nn.Linear, w[:-1], w[1:])) for name, w in widths.items()}
        )

    def forward(self, batch: Batch) -> dict[Level, Tensor]:
        """Logits, as [items, outputs]."""
        words, sentences = batch.word_of_phone, batch.sentence_of_phone
        sound = self._dropped(
            self._stage("sound", self._dropped(batch.phones, _FEATURE_DROPOUT)), _SOUND_DROPOUT
        )
        facts = batch.facts + _FACT_NOISE * self.training * torch.randn_like(batch.facts)
        at = torch.arange(len(sound))
        sides = [(at + step).clamp(0, len(at) - 1) for step in (-1, 1)]
        before, after = (
            sound.index_select(0, torch.where(sentences[i] == sentences, i, at)) for i in sides
        )
        neighbours = self._stage("neighbours", torch.stack([before, sound, after], 2).flatten(1))
        context = torch.cat([_mean(sound, sentences), facts], 1)
        phone = self._stage(
            "phone",
            sound,
            neighbours,
            _mean(sound, words).index_select(0, words),
            context.index_select(0, sentences),
        )
        peaks = torch.segment_reduce(phone, "max", lengths=words.bincount())
        overall = _mean(phone, sentences)
        word = self._stage("word", _mean(phone, words), peaks, overall[batch.sentence_of_word])
        sentence = self._stage(
            "sentence",
            context[:, :SOUND],
            overall,
            _mean(word, batch.sentence_of_word),
            facts,
        )
        hidden: dict[Level, Tensor] = {"phone": phone, "word": word, "sentence": sentence}
        return {level: self.layers(f"{level} head")[0](units) for level, units in hidden.items()}

    def layers(self, name: str) -> list[nn.Linear]:
        return list(self.stages[name])

    def _stage(self, name: str, *parts: Tensor) -> Tensor:
        values = torch.cat(parts, 1)
        for layer in self.layers(name):
            values = torch.relu(layer(values))
        return values

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        """Dropout from a small pool of masks, since drawing a mask costs more than a layer."""
        if not self.training:
            return values
        masks = (torch.rand(64, values.shape[1]) > share) / (1 - share)
        return values * masks[torch.randint(64, (len(values),))]


def train_member(examples: Sequence[Example], steps: int, seed: int) -> Member:
    """Train on one core."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    usable = [example for example in examples if example.evidence]
    chances = np.array([importance(example) for example in usable])
    draws = np.random.default_rng(seed).choice(
        len(usable), (steps, _BATCH), p=chances / chances.sum()
    )
    sample = collate(usable[:1])
    member = Member(sample.phones.shape[1], sample.facts.shape[1])
    optimiser = torch.optim.AdamW(member.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.01, total_steps=steps, pct_start=0.1
    )
    for draw in draws:
        batch = collate([usable[i] for i in draw])
        optimiser.zero_grad()
        _loss(member(batch), batch).backward()
        optimiser.step()
        schedule.step()
    return member.eval()


def export(members: Sequence[Member]) -> Layers:
    """The members side by side, under heads that average their logits."""
    exported: dict[str, list[Layer]] = {}
    for name in members[0].stages:
        exported[name] = []
        for depth, twins in enumerate(
            zip(*(member.layers(name) for member in members), strict=True)
        ):
            weights = np.stack([twin.weight.detach().numpy() for twin in twins])
            bias = np.stack([twin.bias.detach().numpy() for twin in twins])
            if name.endswith("head"):
                layer = Layer(np.hstack(list(weights))[..., None] / len(members), bias.mean(axis=0))
            else:
                groups = (
                    1 if (name, depth) == ("sound", 0) else len(members)
                )  # all read the features
                shape = bias.size, -1, 3 if name == "neighbours" else 1
                layer = Layer(weights.reshape(shape), bias.ravel(), groups=groups, rectify=True)
            exported[name].append(layer)
    return exported


def _mean(values: Tensor, groups: Tensor) -> Tensor:
    counts = groups.bincount()
    return (
        values.new_zeros(len(counts), values.shape[1]).index_add(0, groups, values)
        / counts[:, None]
    )


def _loss(logits: dict[Level, Tensor], batch: Batch) -> Tensor:
    """Cross-entropy, whose best answer is the mean rating, with squared error for sentences."""
    entropy = nn.functional.binary_cross_entropy_with_logits
    sentence, wanted = logits["sentence"], batch.targets["sentence"]
    total = 0.3 * entropy(sentence[:, -1], wanted[:, -1])
    scores = sentence[:, :-1].sigmoid()
    scores = torch.cat([scores[:, :1] * batch.completeness[:, None], scores[:, 1:]], 1)
    errors = (scores - wanted[:, :-1].nan_to_num()) * wanted[:, :-1].isfinite()
    total = total + _LEVEL_WEIGHTS["sentence"] * errors.square().mean()
    owners: dict[Level, Tensor] = {"phone": batch.sentence_of_phone, "word": batch.sentence_of_word}
    for column, (level, owner) in enumerate(owners.items()):
        known, target = batch.targets[level].isfinite(), batch.targets[level].nan_to_num()
        weights = known * torch.where(target < 0.5, batch.error_weights[owner, column, None], 1.0)
        total = total + _LEVEL_WEIGHTS[level] * entropy(logits[level], target, weights)
    return total
