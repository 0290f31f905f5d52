"""The SFace network: 128 numbers for an aligned face."""

import threading
from pathlib import Path

import cv2
import numpy as np

from core.frame import Array

SIDE_PX = 112
DIMENSIONS = 128


class SFace:
    """Safe on any thread."""

    def __init__(self, path: Path) -> None:
        self._network = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8))
        self._lock = threading.Lock()

    def __call__(self, crop: Array) -> Array:
        with self._lock:
            self._network.setInput(cv2.dnn.blobFromImage(crop), "data")
            return self._network.forward()[0].copy()
