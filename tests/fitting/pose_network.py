"""Fits the network that poses a head from its picture, in about twenty minutes on two cores.

    python -m tests.fitting.pose_network DATA

It needs the model files, and PyTorch: `pip install '.[fitting]'`. Fit the methods' calibrations again afterwards.
"""

import itertools
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

from core.head.pose.network import SIDE_PX
from core.head.pose.placement import NETWORK_FILE
from tests.fitting.pose_batches import batch_of
from tests.fitting.pose_examples import examples_of
from tests.fitting.pose_labels import real_faces, simulated_faces
from ui.commands.console.terminal import logged_progress

# For each source: its share of every batch, and how many turned copies are made of each picture.
SOURCES = {
    "cfp": (0.3, 6),
    "lfw": (0.28, 3),
    "london": (0.22, 8),
    "pointing04": (0.07, 6),
    "rap3df": (0.05, 2),
    "simulated": (0.08, 0),
}
LAYERS = (16, 2), (32, 2), (32, 1), (48, 2), (48, 1), (64, 2), (64, 1)  # channels and stride
# As in an answer: right, down, growth, the lean's cosine and sine, yaw, tilt, and the odds of being on a face.
SPANS = torch.tensor([15, 15, 15, 1, 1, 50, 25, 4])
TOLERATED = torch.tensor([2, 2, 3, 0.1, 0.05, 6, 7])
MIRRORED = torch.tensor([-1, 1, 1, 1, -1, -1, 1, 1])
BATCH, LEARNING_RATE = 128, 4e-3


class PoseNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        layers = []
        for (before, _), (channels, stride) in itertools.pairwise([(1, 1), *LAYERS]):
            layers += nn.Conv2d(before, channels, 3, stride, 1, bias=False), nn.BatchNorm2d(channels), nn.ReLU(True)
        head = nn.Flatten(), nn.Linear(16 * LAYERS[-1][0], 128, bias=False), nn.BatchNorm1d(128), nn.ReLU(True)
        self.features = nn.Sequential(*layers, *head).to(memory_format=torch.channels_last)
        self.answer = nn.Linear(128, len(SPANS))

    def forward(self, grey):
        """In use it answers for the mirror image too, so that left and right are treated exactly alike."""
        if self.training:
            return self._answer(grey)
        plain, mirrored = self._answer(torch.cat([grey, grey.flip(3)])).chunk(2)
        return (plain + MIRRORED * mirrored) / 2

    def _answer(self, grey):
        root = (grey + 2).sqrt()
        centred = root - root.mean((2, 3), keepdim=True)
        levelled = centred / (centred.square().mean((2, 3), keepdim=True) + 0.01).sqrt()
        with torch.autocast("cpu", enabled=self.training):
            features = self.features(levelled)
        return SPANS * self.answer(features.float())


def examples_and_chances(labelled):
    """A picture as it was taken is drawn as often as all its turned copies together."""
    rng, examples, chances = np.random.default_rng(0), [], []
    for source, (share, copies) in SOURCES.items():
        own = [each for each in labelled if each.source == source]
        examples += [example for each in own for example in examples_of(each, copies, rng)]
        weights = np.tile([max(copies, 1)] + [1] * copies, len(own))
        chances += list(share * weights / weights.sum())
    return examples, np.array(chances) / sum(chances)


def train(network, examples, chances, steps):
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    batches = DataLoader(range(steps), None, num_workers=1, collate_fn=partial(batch_of, examples, chances, BATCH))
    network.train()
    for batch in logged_progress(batches, label="Training"):
        patches, answers, weights, sureness = map(torch.from_numpy, batch)
        given = network(patches)
        errors = ((given[:, :-1] - answers) / TOLERATED).square().add(0.25).sqrt().mean(1)
        doubt = nn.functional.binary_cross_entropy_with_logits(given[:, -1], sureness)
        optimiser.zero_grad()
        ((weights * errors).mean() + 2 * doubt).backward()
        optimiser.step()
        schedule.step()


def export(network, file):
    patch = torch.zeros(1, 1, SIDE_PX, SIDE_PX)
    torch.onnx.export(network.eval(), (patch,), file, dynamo=False)  # the newer exporter writes source paths in


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--steps", default=22_000)
def main(data, steps):
    torch.manual_seed(0)
    torch.set_num_threads(1)  # the other core draws the batches
    network = PoseNetwork()
    train(network, *examples_and_chances([*real_faces(data), *simulated_faces()]), steps)
    export(network, NETWORK_FILE)


if __name__ == "__main__":
    main()
