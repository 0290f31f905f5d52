"""Measures the values that SFace's layers take in, from which its 8-bit steps are made.

    python -m tests.fitting.sface_ranges DATA

It needs the model files. Fit the calibration of `fused` again afterwards.
"""

from pathlib import Path

import click
import numpy as np

from core.head.finding.finder import FaceFinder
from core.head.pose.placement import Placement
from core.matching.fused.alignment import levelled_crop
from core.matching.networks.description import SFACE_RANGES, network_in_force
from core.matching.networks.embedder import INPUT_SHAPE, input_tensor
from core.matching.networks.quantisation import channels_in, weighted_layers
from core.models.files import model_paths
from core.models.runtime import CompiledGraph, Graph, read_graph
from sensors.samples import listed_samples

SETS, FACES_EACH = ("cfp", "lfw", "london", "rap3df"), 48


def crops_in(data):
    finder, rng = FaceFinder.using(model_paths()), np.random.default_rng(0)
    for name in SETS:
        for sample in rng.choice(listed_samples(data / name / "single.csv").samples, FACES_EACH, replace=False):
            if face := finder.find_main(sample.load()):
                yield levelled_crop(face.frame.colour, Placement.of(face))


def ranges_over(graph, tensors):
    tapped = CompiledGraph(Graph([layer.input_value(0) for layer in weighted_layers(graph)], graph.get_parameters()))
    least, greatest = np.float32(0), np.float32(1e-6)
    for tensor in tensors:
        layers = [values.reshape(channels_in(values.shape), -1) for values in tapped(tensor)]
        least = np.minimum(least, np.concatenate([values.min(axis=1) for values in layers]))
        greatest = np.maximum(greatest, np.concatenate([values.max(axis=1) for values in layers]))
    return np.array([least, greatest])


@click.command(help=__doc__)
@click.argument("data", type=Path)
def main(data):
    sface = network_in_force()
    tensors = (input_tensor(sface, crop) for crop in crops_in(data))
    np.save(SFACE_RANGES, ranges_over(read_graph(Path(sface.file), INPUT_SHAPE), tensors))


if __name__ == "__main__":
    main()
