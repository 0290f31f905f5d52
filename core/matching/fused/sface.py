"""The SFace network: 128 numbers for an aligned face."""

import threading
from functools import lru_cache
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
            vector: Array = self._network.forward()[0].copy()
        return vector


@lru_cache(maxsize=1)
def networks(path: Path) -> tuple[SFace, SFace]:
    """One for enrolling and one for live faces, so that a rebuild never holds up a verdict.

    They are loaded once and at the start, because loading keeps the interpreter from the window's thread.
    """
    return SFace(path), SFace(path)
