"""Train Hu's small networks, from posterior histograms to the experts' ratings."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from elocute.models.network import Layer
from elocute.scoring.learned.evidence import BINS
from elocute.scoring.learned.posterior import histograms
from elocute.scoring.learned.rater import Layers, Level
from elocute.training.scoring.examples import Example
from elocute.training.scoring.fusion_network import importance

_HIDDEN, _STEPS, _BATCH = 12, 1500, 512
_OUTPUTS: dict[Level, int] = {"word": 1, "sentence": 2}


def train(examples: Sequence[Example]) -> Layers:
    """One network for words' accuracy, and one for sentences' total and accuracy."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    found = [(example, histograms(example.evidence)) for example in examples if example.evidence]
    layers: dict[str, list[Layer]] = {}
    for level, outputs in _OUTPUTS.items():
        inputs = torch.from_numpy(np.hstack([shares[level] for _, shares in found]).T)
        targets = torch.from_numpy(np.hstack([e.targets[level][:outputs] for e, _ in found]).T)
        counts = [shares[level].shape[1] for _, shares in found]
        # A sentence's total includes its omissions, which the method applies afterwards.
        chances = [importance(e) * (e.completeness == 1) for e, _ in found]
        weights = torch.from_numpy(np.repeat(chances, counts)) * targets.isfinite().all(dim=1)
        hidden, head = nn.Linear(BINS, _HIDDEN), nn.Linear(_HIDDEN, outputs)
        optimiser = torch.optim.Adam([*hidden.parameters(), *head.parameters()])
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.03, total_steps=_STEPS)
        for draw in torch.multinomial(weights, _STEPS * _BATCH, replacement=True).split(_BATCH):
            logits = head(hidden(inputs[draw]).relu())
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, targets[draw]).backward()
            optimiser.step()
            schedule.step()
        layers[level], layers[f"{level} head"] = [_export(hidden, True)], [_export(head, False)]
    return layers


def _export(linear: nn.Linear, rectify: bool) -> Layer:
    return Layer(
        linear.weight.detach().numpy()[..., None], linear.bias.detach().numpy(), rectify=rectify
    )
