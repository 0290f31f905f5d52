"""When to search the whole frame for newcomers: soon after something moves, and seldom otherwise."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from core.frame import Array, Frame
from core.head.face import Face

CELLS = 32, 24
CELL_CHANGE = 12  # grey levels
MIN_CHANGED_CELLS = 2
RESTLESS_S = 0.5  # a search may miss a face that is still blurred by its arrival
SEARCH_GAP_S = 0.19  # with the three observations that a name takes, within ten frames at 30 a second
EMPTY_SEARCH_GAP_S = 0.09
STILL_SEARCH_GAP_S = 3.0


class SearchSchedule:
    def __init__(self) -> None:
        self._scene: Array | None = None
        self._moved_s = self._searched_s = -math.inf

    def is_search_due(self, frame: Frame, tracked: Sequence[Face]) -> bool:
        """Whether to search this frame. If so, it is recorded as searched."""
        waited_s = frame.time_s - self._searched_s
        if waited_s < (SEARCH_GAP_S if tracked else EMPTY_SEARCH_GAP_S):
            return False
        scene = _cells(frame)
        if self._scene is None or _count_changes(scene, self._scene, tracked) >= MIN_CHANGED_CELLS:
            self._moved_s = frame.time_s
        if frame.time_s - self._moved_s > RESTLESS_S and waited_s < STILL_SEARCH_GAP_S:
            return False
        self._scene, self._searched_s = scene, frame.time_s
        return True


def _cells(frame: Frame) -> Array:
    sampled = cv2.resize(frame.colour, (4 * CELLS[0], 4 * CELLS[1]), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(sampled, CELLS, interpolation=cv2.INTER_AREA)


def _count_changes(scene: Array, earlier: Array, tracked: Sequence[Face]) -> int:
    changed = cv2.absdiff(scene, earlier).max(axis=2) > CELL_CHANGE
    for face in tracked:
        lens = face.frame.intrinsics
        corners = np.reshape(face.head_box_px, (2, 2)) * CELLS / (lens.width, lens.height)
        (left, top), (right, bottom) = np.floor(corners[0]).astype(int), np.ceil(corners[1]).astype(int)
        changed[top:bottom, left:right] = False
    return int(changed.sum())
