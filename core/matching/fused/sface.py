"""The SFace network: 128 numbers for an aligned face."""

import threading
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from core.frame import Array

SIDE_PX = 112
DIMENSIONS = 128


class SFace:
    """Safe on any thread. The file is read at once, and the network is built when it is first needed."""

    def __init__(self, path: Path) -> None:
        self._weights = np.fromfile(path, np.uint8)
        self._lock = threading.Lock()

    def __call__(self, crop: Array) -> Array:
        with self._lock:
            self._network.setInput(cv2.dnn.blobFromImage(crop), "data")
            vector: Array = self._network.forward()[0].copy()
        return vector

    @cached_property
    def _network(self) -> cv2.dnn.Net:
        return cv2.dnn.readNetFromONNX(self._weights)
