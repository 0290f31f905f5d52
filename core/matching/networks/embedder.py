"""Turns an aligned face into the vector of numbers by which faces are compared."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from core.frame import Array
from core.matching.networks.description import SIDE_PX, Network
from core.matching.networks.quantisation import quantise
from core.models.runtime import CompiledGraph, read_graph

INPUT_SHAPE = 1, 3, SIDE_PX, SIDE_PX


class Embedder:
    def __init__(self, network: Network) -> None:
        graph = read_graph(Path(network.file), INPUT_SHAPE)
        if network.ranges is not None:
            quantise(graph, np.load(network.ranges))
        self._network, self._graph = network, CompiledGraph(graph, concurrent=True)

    def __call__(self, crop: Array) -> Array:
        """The embedding of an RGB crop, at the length that the network gives it."""
        return self._graph(input_tensor(self._network, crop))[0].ravel()


def input_tensor(network: Network, crop: Array) -> Array:
    return cv2.dnn.blobFromImage(crop, 1 / network.scale, mean=(network.mean,) * 3, swapRB=network.channels == "bgr")


@lru_cache(maxsize=2)
def embedder_for(network: Network) -> Embedder:
    """Shared by every matcher in the process, since loading takes a moment."""
    return Embedder(network)
