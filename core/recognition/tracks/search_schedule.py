"""When to search the whole frame for newcomers: soon after something moves, and seldom otherwise."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from core.frame import Array, Box, Frame
from core.head.face import Face

CELLS = 32, 24
CELL_CHANGE = 12  # grey levels
MIN_CHANGED_CELLS = 2
RESTLESS_S = 0.5  # a search may miss a face that is still blurred by its arrival
SEARCH_GAP_S = 0.19  # with the three observations that a name takes, within ten frames at 30 a second
EMPTY_SEARCH_GAP_S = 0.09
BODY_SEARCH_GAP_S = 0.6  # when only the bodies under known heads move, which is seldom a newcomer
STILL_SEARCH_GAP_S = 3.0


class SearchSchedule:
    def __init__(self) -> None:
        self._scene: Array | None = None
        self._moved_s = self._searched_s = -math.inf
        self._was_put_off = False

    def is_search_due(self, frame: Frame, tracked: Sequence[Face], *, is_busy: bool = False) -> bool:
        """Whether to search this frame. If so, it is recorded as searched.

        A frame that `is_busy` with an observation hands the search to the next one, so that neither takes too long.
        """
        waited_s = frame.time_s - self._searched_s
        if waited_s < (SEARCH_GAP_S if tracked else EMPTY_SEARCH_GAP_S):
            return False
        self._was_put_off = is_busy and not self._was_put_off
        if self._was_put_off:
            return False
        scene, heads = _cells(frame), [face.head_box_px for face in tracked]
        if self._has_changed(scene, frame, ignoring=[*heads, *map(_body_box, tracked)]):
            self._moved_s = frame.time_s
        gap_s = BODY_SEARCH_GAP_S if self._has_changed(scene, frame, ignoring=heads) else STILL_SEARCH_GAP_S
        if frame.time_s - self._moved_s > RESTLESS_S and waited_s < gap_s:
            return False
        self._scene, self._searched_s = scene, frame.time_s
        return True

    def _has_changed(self, scene: Array, frame: Frame, *, ignoring: Sequence[Box]) -> bool:
        """Whether the picture differs from the last one that was searched, outside these boxes."""
        if self._scene is None:
            return True
        changed = cv2.absdiff(scene, self._scene).max(axis=2) > CELL_CHANGE
        for box in ignoring:
            corners = np.reshape(box, (2, 2)) * CELLS / (frame.intrinsics.width, frame.intrinsics.height)
            (left, top), (right, bottom) = np.floor(corners[0]).astype(int), np.ceil(corners[1]).astype(int)
            changed[top:bottom, left:right] = False
        return bool(changed.sum() >= MIN_CHANGED_CELLS)


def _cells(frame: Frame) -> Array:
    sampled = cv2.resize(frame.colour, (4 * CELLS[0], 4 * CELLS[1]), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(sampled, CELLS, interpolation=cv2.INTER_AREA)


def _body_box(face: Face) -> Box:
    """From the chin to the bottom of the picture, and about as wide as the shoulders."""
    head, lens = face.head_box_px, face.frame.intrinsics
    return Box(max(head.left - head.width // 3, 0), face.box_px.bottom, head.right + head.width // 3, lens.height)
