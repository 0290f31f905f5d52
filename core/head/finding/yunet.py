"""The YuNet network: boxes and five keypoints for the faces in one picture."""

from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Array
from core.head.crops import as_complex
from core.models.runtime import CompiledGraph, Graph, load_network, operations

STRIDES_PX = (8, 16, 32)  # of its three grids of cells
CROP_SIDE_PX = 128  # the size at which it is called most often, and which gets a faster graph of its own
MIN_VOTE_CONFIDENCE = 0.3  # the least that any later stage could raise to a face
SAME_FACE_REACH = 0.45  # between two boxes' centres, as a share of the stronger box's height


class Detection(NamedTuple):
    """Positions are x + iy in pixels. The keypoints are the eyes, the nose tip and the corners of the mouth."""

    centre: complex
    height: float
    keypoints: Array
    confidence: float

    @property
    def middle(self) -> complex:
        return complex(self.keypoints.mean())

    def moved(self, step: complex, origin: complex) -> "Detection":
        centre, keypoints = origin + step * self.centre, origin + step * self.keypoints
        return Detection(centre, abs(step) * self.height, keypoints, self.confidence)

    def overlaps(self, other: "Detection") -> bool:
        return abs(self.centre - other.centre) < SAME_FACE_REACH * max(self.height, other.height)


class YuNet:
    """Finds the faces in a picture, on any thread."""

    def __init__(self, path: Path) -> None:
        self._for_crops, self._for_any_size = _graphs(path)

    def __call__(self, colour: Array) -> list[Detection]:
        """The faces, surest first. Each is a weighted mean of the cells that see it, which is steadier than one."""
        confidences, cells = self._cells(colour)
        detections = []
        while len(cells):
            voters = np.abs(cells[:, 0] - cells[0, 0]) <= SAME_FACE_REACH * cells[0, 1].real
            weights = confidences[voters] ** 4
            mean = weights @ cells[voters] / weights.sum()
            detections.append(Detection(complex(mean[0]), mean[1].real, mean[2:], float(confidences[0])))
            confidences, cells = confidences[~voters], cells[~voters]
        return detections

    def _cells(self, colour: Array) -> tuple[Array, Array]:
        """The cells that see a face, the surest first: their confidences; each one's centre, height and keypoints."""
        rows, columns = (-(-size // STRIDES_PX[-1]) * STRIDES_PX[-1] for size in colour.shape[:2])
        padded = cv2.copyMakeBorder(colour, 0, rows - len(colour), 0, columns - colour.shape[1], cv2.BORDER_CONSTANT)
        graph = self._for_crops if rows == columns == CROP_SIDE_PX else self._for_any_size
        (cells,) = graph(cv2.dnn.blobFromImage(padded, swapRB=True))[0]
        classes, objects, boxes, keypoints = cells[:, :1], cells[:, 1:2], cells[:, 2:6], cells[:, 6:]
        confidences = np.sqrt(classes * objects)[:, 0]
        seen = np.flatnonzero(confidences >= MIN_VOTE_CONFIDENCE)
        seen = seen[np.argsort(-confidences[seen])]
        corners, strides = (each[seen, None] for each in _grids(rows, columns))
        places = corners + strides * as_complex(np.hstack([boxes[seen, :2], keypoints[seen]]).reshape(-1, 6, 2))
        return confidences[seen].astype(float), np.hstack(
            [places[:, :1], strides * np.exp(boxes[seen, 3:]), places[:, 1:]]
        )


@lru_cache(maxsize=1)
def _graphs(path: Path) -> tuple[CompiledGraph, CompiledGraph]:
    """The network for crops and for any size. Every detector in the process shares them."""
    load = partial(load_network, path, edit=_join_outputs, edit_inputs=[Path(__file__)])
    return load((1, 3, CROP_SIDE_PX, CROP_SIDE_PX)), load((1, 3, -1, -1))


def _join_outputs(graph: Graph) -> None:
    """Makes one table of the four kinds of output for three grids, as fetching twelve takes a sixth of a call."""
    results = graph.get_results()
    kinds = [operations.concat([each.input_value(0) for each in results[at : at + 3]], axis=1) for at in (0, 3, 6, 9)]
    graph.add_results([operations.result(operations.concat(kinds, axis=2))])
    for each in results:
        graph.remove_result(each)


@lru_cache(maxsize=16)
def _grids(rows: int, columns: int) -> tuple[Array, Array]:
    """Each cell's corner, and its size."""
    corners = [(np.arange(0, columns, step) + 1j * np.arange(0, rows, step)[:, None]).ravel() for step in STRIDES_PX]
    return np.concatenate(corners), np.repeat(STRIDES_PX, [len(each) for each in corners])
