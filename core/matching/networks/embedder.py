"""Turns an aligned face into the vector of numbers by which faces are compared."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from core.frame import Array
from core.matching.networks import quantisation
from core.matching.networks.description import SIDE_PX, Network
from core.models.runtime import Graph, load_network

INPUT_SHAPE = 1, 3, SIDE_PX, SIDE_PX


class Embedder:
    def __init__(self, network: Network) -> None:
        def to_integers(graph: Graph) -> None:
            if network.ranges is not None:
                quantisation.quantise(graph, np.load(network.ranges))

        inputs = [Path(file) for file in (quantisation.__file__, network.ranges) if file]
        self._network = network
        self._graph = load_network(Path(network.file), INPUT_SHAPE, edit=to_integers, edit_inputs=inputs)

    def __call__(self, crop: Array) -> Array:
        """The embedding of an RGB crop, at the length that the network gives it."""
        return self._graph(input_tensor(self._network, crop))[0].ravel()


def input_tensor(network: Network, crop: Array) -> Array:
    return cv2.dnn.blobFromImage(crop, 1 / network.scale, mean=(network.mean,) * 3, swapRB=network.channels == "bgr")


@lru_cache(maxsize=2)
def embedder_for(network: Network) -> Embedder:
    """Shared by every matcher in the process, since loading takes a moment."""
    return Embedder(network)
