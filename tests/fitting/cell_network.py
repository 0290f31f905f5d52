"""Fits the network that describes the cells of an aligned face, in about twenty minutes on two cores.

    python -m tests.fitting.cell_network DATA

It needs the model files, and PyTorch: `pip install '.[fitting]'`. Calibrate `cov+lbp` and `fused` afterwards.
"""

from pathlib import Path

import click
import torch
from torch import nn
from torch.utils.data import DataLoader

from core.evaluation.metrics import grouped
from core.head.finding.finder import FaceFinder
from core.matching.patches.cells import NETWORK_FILE, PRIOR_CELLS
from core.matching.patches.description import BLACK_LEVEL
from core.matching.patches.template import packed, stored_capture
from core.models.files import model_paths
from core.runtime.parallel import in_parallel
from core.views.alignment import FACE_SIZE_PX
from sensors.samples import listed_samples, simulated_samples
from sensors.simulator import Lighting
from tests.fitting.cell_batches import Batches, Subject
from ui.commands.console.terminal import logged_progress

# How often each of a set's people is drawn. The sets that the figures are quoted on are left out.
SETS = {"lfw": 1, "cfp": 2, "london": 4}
SIMULATED_SEEDS = range(3000, 3040)
CELL_PX, FEATURES = 4, 24
LAYERS = (4, 32, 4, 2), (32, 48, 4, 2), *[(48, 48, 3, 1)] * 3  # channels in and out, kernel and stride
PEOPLE_IN_BATCH, LEARNING_RATE = 48, 4e-3
COVER_WEIGHT = 20  # few cells are covered, so their loss is small beside the matching's


class CellNetwork(nn.Module):
    """From aligned faces (n, 60, 60, 4), as colour and what was seen, to their cells' vectors (n, cells, features).

    It also gives the log odds that each cell is covered: (n, 1, 15, 15).
    """

    def __init__(self):
        super().__init__()
        layers = []
        for shape in LAYERS:
            layers += nn.Conv2d(*shape, padding=1, bias=False), nn.BatchNorm2d(shape[1]), nn.ReLU(True)
        self.features = nn.Sequential(*layers).to(memory_format=torch.channels_last)
        self.answer = nn.Conv2d(LAYERS[-1][1], 2 + FEATURES, 1)
        self.importance = nn.Parameter(torch.zeros(FACE_SIZE_PX // CELL_PX, FACE_SIZE_PX // CELL_PX))

    def forward(self, pictures):
        colour, seen = pictures.permute(0, 3, 1, 2).split(3, dim=1)
        levelled = torch.cat([_levelled(colour, seen), seen], dim=1).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", enabled=self.training):
            features = self.features(levelled)
        covered, clarity, vectors = self.answer(features.float()).split([1, 1, FEATURES], dim=1)
        lengths = torch.sigmoid(clarity + self.importance) * nn.functional.avg_pool2d(seen, CELL_PX)
        vectors = nn.functional.normalize(vectors) * lengths * torch.sigmoid(-covered.detach())
        return vectors.flatten(2).transpose(1, 2), covered


def _levelled(colour, seen):
    """Brightness and two hues, without the face's mean colour and contrast, which are the light's and the camera's."""
    logarithm, pixels = (colour + BLACK_LEVEL).log(), seen.sum((2, 3), keepdim=True) + 1
    red, green, blue = ((logarithm - (logarithm * seen).sum((2, 3), keepdim=True) / pixels) * seen).split(1, dim=1)
    grey = (red + green + blue) / 3
    contrast = (grey.square().sum((2, 3), keepdim=True) / pixels + 0.003).sqrt()
    return torch.cat([grey, 3 * (red - green), 2 * (blue - green)], dim=1) / contrast


def subjects_of(sample_set, weight):
    finder = FaceFinder.using(model_paths())

    def capture_in(sample):
        face = finder.find_main(sample.load())
        return face and stored_capture(packed([face]), 0)

    people = grouped(sample_set.samples, lambda sample: sample.person).values()
    found = in_parallel(lambda samples: list(filter(None, map(capture_in, samples))), people)
    return [Subject(captures, weight) for captures in found]


def train(network, batches, steps):
    """Teaches each probe to pick its own view from the batch, and each view its probe; and where covers lie."""
    sharpness, right = nn.Parameter(torch.tensor(3.0)), torch.arange(PEOPLE_IN_BATCH)
    groups = [{"params": network.parameters(), "weight_decay": 0.05}, {"params": [sharpness], "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    for batch in logged_progress(DataLoader(range(steps), None, num_workers=1, collate_fn=batches), label="Training"):
        pictures, covers = torch.from_numpy(batch).split(4, dim=3)
        vectors, covered = network(pictures)
        probes, views = vectors.chunk(2)
        # One less `cell_distance`, for all pairs at once.
        likeness = probes.flatten(1) @ views.flatten(1).T / (probes.norm(dim=2) @ views.norm(dim=2).T + PRIOR_CELLS)
        odds = sharpness.exp() * likeness
        confusion = nn.functional.cross_entropy(odds, right) + nn.functional.cross_entropy(odds.T, right)
        touched = nn.functional.max_pool2d(covers.permute(0, 3, 1, 2), CELL_PX)
        optimiser.zero_grad()
        (confusion + COVER_WEIGHT * nn.functional.binary_cross_entropy_with_logits(covered, touched)).backward()
        optimiser.step()
        schedule.step()


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--steps", default=6000)
@click.option("--out", type=Path, default=NETWORK_FILE)
def main(data, steps, out):
    torch.manual_seed(0)
    torch.set_num_threads(1)  # the other core draws the batches
    sets = [(listed_samples(data / name / "single.csv"), weight) for name, weight in SETS.items()]
    sets.append((simulated_samples(SIMULATED_SEEDS, five_views=False, lightings=[Lighting.NATURAL]), 1))
    network = CellNetwork()
    train(network, Batches([subject for each in sets for subject in subjects_of(*each)], PEOPLE_IN_BATCH), steps)
    picture = torch.zeros(1, FACE_SIZE_PX, FACE_SIZE_PX, 4)
    torch.onnx.export(network.eval(), (picture,), out, dynamo=False)  # the newer exporter writes source paths in


if __name__ == "__main__":
    main()
