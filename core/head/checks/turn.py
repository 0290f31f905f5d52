"""Liveness without depth: whether a face has turned as a solid head does.

The estimated yaw cannot tell by itself, because a print that is tilted far enough, above all a bent one, narrows as a
turning face does. But the nose stands out from a head and not from paper, so only a head's nose moves across the line
from the eyes to the mouth. A video of a turning head passes, as does a mask.
"""

from collections import deque
from enum import Enum

import numpy as np

from core.frame import Array
from core.head.face import Face

# A full turn, as yaw in degrees and nose offset. Chosen on the London and Pointing'04 heads, which reach this offset
# at 30° to 50°, and on rendered prints, which seldom do. The yaw is a floor, as the detector may underrate it.
FULL_TURN = np.array([25.0, 0.22])
MAX_STEP = 0.7  # of a full turn from frame to frame; below 1, so that a swap of two photographs is no turn
SMOOTHING_FRAMES = 3  # a median of three drops one stray detection and leaves a swap as sharp as it was
REMEMBERED_FRAMES = 150  # 5 s at 30 frames a second, longer than any turn takes


class Side(Enum):
    """The person's own left and right, with the sign of the yaw that faces that way."""

    LEFT = 1
    RIGHT = -1


class Turn:
    """Follows one face from frame to frame. Turning from the front to a side counts, and so does turning back."""

    def __init__(self) -> None:
        self._latest: deque[Array] = deque(maxlen=SMOOTHING_FRAMES)
        self._path: deque[Array] = deque(maxlen=REMEMBERED_FRAMES)  # since the last jump, in full turns

    def add(self, face: Face) -> None:
        if face.keypoints_px is None:
            return
        self._latest.append(np.array([face.pose.yaw_deg, nose_offset(face.keypoints_px)]) / FULL_TURN)
        if len(self._latest) == SMOOTHING_FRAMES:
            position = np.sort(self._latest, axis=0)[SMOOTHING_FRAMES // 2]
            if self._path and np.abs(position - self._path[-1]).max() > MAX_STEP:
                self._path.clear()
            self._path.append(position)

    def progress(self, side: Side) -> float:
        """How far the face is turned to that side now, from 0 to 1."""
        return float(np.clip(self._shares(side)[-1], 0, 1))

    @property
    def completed(self) -> Side | None:
        """The side to which a full turn has been made, if any."""
        return next((side for side in Side if self._shares(side).max() >= 1), None)

    def _shares(self, side: Side) -> Array:
        """The share of a full turn to this side that each frame shows.

        It counts from the most frontal frame, and never from the other side: rocking a print would double it.
        """
        if not self._path:
            return np.zeros(1)
        path = side.value * np.array(self._path)
        front = path[np.abs(path[:, 0]).argmin()]
        shares: Array = (path - np.maximum(front, 0)).min(axis=1)
        return shares


def nose_offset(keypoints_px: Array) -> float:
    """How far the nose lies to the image's right of the line from the eyes to the mouth, in lengths of that line."""
    eyes, nose, mouth = keypoints_px[:2].mean(axis=0), keypoints_px[2], keypoints_px[3:].mean(axis=0)
    down, aside = mouth - eyes, nose - eyes
    return float((aside[0] * down[1] - aside[1] * down[0]) / max(down @ down, 1e-9))
