"""The peer that we are compared with: OpenCV's YuNet and SFace on every frame, and one matrix search."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from core.errors import SidelongError
from core.frame import Array, Frame
from core.models.files import ModelPaths

DETECTION_THRESHOLD = 0.5
DIMENSIONS = 128
LONGEST_SIDE_PX = 640  # nobody who wanted speed would search a large picture whole


class Peer:
    """Knows the people in `portraits`, and random vectors up to a gallery of `people`. Its pictures are BGR."""

    def __init__(self, models: ModelPaths, portraits: Iterable[Array], *, people: int) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        self._detector = cv2.FaceDetectorYN.create(str(models.detector), "", (320, 320), DETECTION_THRESHOLD)
        self._aligner = cv2.FaceRecognizerSF.create(str(models.embedder), "")
        self._network = cv2.dnn.readNetFromONNX(str(models.embedder))
        self._gallery = np.random.default_rng(0).normal(size=(people, DIMENSIONS)).astype(np.float32)
        for row, portrait in zip(self._gallery, portraits, strict=False):
            row[:] = next(self._embeddings(portrait))
        self._gallery /= np.linalg.norm(self._gallery, axis=1, keepdims=True)

    def identify(self, picture: Array) -> int | None:
        """The row of the person who is most like the surest face, or None without a face."""
        return next(self.identify_each(picture), None)

    def identify_each(self, picture: Array) -> Iterator[int]:
        """Lazily yields the best row for each face, the most confident detection first."""
        return (int((self._gallery @ embedding).argmax()) for embedding in self._embeddings(picture))

    def identify_file(self, file: Path) -> int | None:
        picture = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR)
        if picture is None:
            raise SidelongError(f"{file}: the peer cannot read this kind of picture. Use JPEG or PNG.")
        return self.identify(picture)

    def _embeddings(self, picture: Array) -> Iterator[Array]:
        if (factor := LONGEST_SIDE_PX / max(picture.shape)) < 1:
            picture = cv2.resize(picture, None, fx=factor, fy=factor)
        self._detector.setInputSize((picture.shape[1], picture.shape[0]))
        faces: Array | None = self._detector.detect(picture)[1]
        for face in () if faces is None else faces[np.argsort(-faces[:, -1])]:
            self._network.setInput(cv2.dnn.blobFromImage(self._aligner.alignCrop(picture, face), swapRB=True), "data")
            yield self._network.forward()[0]


def bgr(frame: Frame) -> Array:
    """The frame's colour in OpenCV's order of channels."""
    return cv2.cvtColor(frame.colour, cv2.COLOR_RGB2BGR)


def identify_from_cold(detector: str, embedder: str, file: str) -> None:
    """Loads the peer and identifies one picture, to time its start in a new process."""
    Peer(ModelPaths(Path(detector), Path(embedder)), [], people=1).identify_file(Path(file))
