"""Train the network that gives each frame a posterior over the phones' states."""

import numpy as np
import torch
from torch import nn

from elocute.models.network import Layer
from elocute.training.scoring.frames import RIGHT, WRONG, LabelledFrames

WIDTH = 192
# With the first layer, these see 0.18 s to each side: too little to guess much from the words.
DILATIONS = (1, 1, 2, 2, 2)
STRIDE = 2
_CROP, _BATCH = 256, 16
_INPUT_SCALE = 0.3  # brings mean-free log energies to about unit variance


class FrameNetwork(nn.Module):
    """Time runs along the last axis of a 2-D convolution, which is PyTorch's fast path on a CPU."""

    def __init__(self, filters: int, outputs: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            [nn.Conv2d(filters, WIDTH, (1, 5), (1, STRIDE), (0, 2), bias=False)]
            + [nn.Conv2d(WIDTH, WIDTH, (1, 3), 1, (0, d), (1, d), bias=False) for d in DILATIONS]
        )
        self.norms = nn.ModuleList(nn.BatchNorm2d(WIDTH) for _ in self.convolutions)
        self.output = nn.Linear(WIDTH, outputs)

    def forward(self, energies: torch.Tensor) -> torch.Tensor:
        """[batch, frames, filters] -> logits as [batch, frames / stride, outputs]."""
        values = (energies * _INPUT_SCALE).transpose(1, 2).unsqueeze(2)
        for i, (convolution, norm) in enumerate(zip(self.convolutions, self.norms, strict=True)):
            change = torch.relu_(norm(convolution(values)))
            values = values + change if i else change
        logits: torch.Tensor = self.output(values.squeeze(2).transpose(1, 2))
        return logits

    def export(self) -> list[Layer]:
        """The same function for the engine, with each normalisation folded into its layer."""
        layers = []
        self.eval()
        for i, (convolution, norm) in enumerate(zip(self.convolutions, self.norms, strict=True)):
            fused = nn.utils.fuse_conv_bn_eval(convolution, norm)
            weights = fused.weight.detach().squeeze(2).numpy() * (1 if i else _INPUT_SCALE)
            dilation, stride = fused.dilation[1], fused.stride[1]
            layers.append(
                Layer(weights, fused.bias.detach().numpy(), dilation, stride, 1, True, i > 0)
            )
        weights, bias = (p.detach().numpy() for p in (self.output.weight, self.output.bias))
        return [*layers, Layer(weights[..., None], bias)]


def train(
    frames: LabelledFrames, phones: int, states: int, held_out: int | None, steps: int
) -> list[Layer]:
    """Train on every fold but `held_out`, on one core."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    usable = np.flatnonzero(frames.folds != held_out).astype(np.int32)
    network = FrameNetwork(frames.energies.shape[1], phones * states)
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, total_steps=steps, pct_start=0.08
    )
    for _ in range(steps):
        chosen = usable[random.integers(len(usable) - _CROP, size=(_BATCH, 1)) + np.arange(_CROP)]
        energies = torch.from_numpy(_masked(frames.energies[chosen].astype(np.float32), random))
        labels, verdicts = (torch.from_numpy(a[chosen]) for a in (frames.states, frames.verdicts))
        optimiser.zero_grad()
        _loss(network(energies), labels.long(), verdicts, states).backward()
        optimiser.step()
        schedule.step()
    return network.export()


def _loss(
    logits: torch.Tensor, labels: torch.Tensor, verdicts: torch.Tensor, states: int
) -> torch.Tensor:
    """Cross-entropy where the experts accepted a phone, and its opposite where they rejected it."""
    log_posteriors = logits.log_softmax(-1).flatten(0, 1)
    labels, verdicts = labels.view(-1, STRIDE), verdicts.view(-1, STRIDE)
    accepted = -log_posteriors.gather(1, labels) * (verdicts == RIGHT)
    own_states = labels[:, :1] // states * states + torch.arange(states)
    posterior = log_posteriors.gather(1, own_states).exp().sum(1)
    rejected = -torch.log1p(-0.99 * posterior) * (verdicts[:, 0] == WRONG)
    return accepted.mean() + rejected.mean()


def _masked(energies: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Blank a few filters of each crop, so that no narrow band is relied on."""
    for crop in energies:
        first = random.integers(energies.shape[2])
        crop[:, first : first + random.integers(4)] = 0
    return energies
