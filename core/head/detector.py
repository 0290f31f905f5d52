"""Faces and their poses from colour alone."""

from pathlib import Path

import numpy as np

from core.frame import Frame
from core.head.crops import as_complex, as_points, square_crop
from core.head.face import Face
from core.head.keypoint_fit import pose_from_keypoints
from core.head.model import KEYPOINTS_MM
from core.head.yunet import Detection, YuNet

SEARCH_SIDE_PX = 320
CROP_SIDE_PX = 128
FACE_HEIGHT_MM = 185.0
CROP_FACE_HEIGHT_PX = 80
MIN_CONFIDENCE = 0.6


class FaceDetector:
    """A coarse search of the picture, then a close look at each face and at its mirror image. Safe on any thread."""

    def __init__(self, path: Path) -> None:
        self._network = YuNet(path)

    def detect(self, frame: Frame) -> list[Face]:
        """Every face, the most prominent first."""
        small = Frame(frame.colour, None, frame.intrinsics).shrunk(SEARCH_SIDE_PX / max(frame.colour.shape[:2]))
        step = frame.colour.shape[1] / small.colour.shape[1]
        rough = [found.moved(step, 0) for found in self._network(small.colour)]
        close = [found for start in rough if (found := self._look(frame, start.centre, start.height))]
        return [_face(frame, found) for found in sorted(close, key=lambda found: -found.height * found.confidence)]

    def follow(self, frame: Frame, previous: Face) -> Face | None:
        """The face that is where `previous` was, or near it."""
        centre = complex(as_complex(previous.to_pixels(KEYPOINTS_MM + np.array([0, 0, 20])).mean(axis=0)))
        found = self._look(frame, centre, FACE_HEIGHT_MM * previous.px_per_mm)
        return found and _face(frame, found)

    def _look(self, frame: Frame, centre: complex, height: float) -> Detection | None:
        step, middle = height / CROP_FACE_HEIGHT_PX, (1 + 1j) * (CROP_SIDE_PX - 1) / 2
        crop = square_crop(frame.colour, step, centre - step * middle, CROP_SIDE_PX)
        sides = self._network(crop), [found.mirrored(CROP_SIDE_PX) for found in self._network(crop[:, ::-1])]
        pair = [min(side, key=lambda found: abs(found.centre - middle)) for side in sides if side]
        if not pair:
            return None
        mean = Detection(*(np.mean(values, axis=0) for values in zip(*pair, strict=True)))
        return mean.moved(step, centre - step * middle) if mean.confidence >= MIN_CONFIDENCE else None


def _face(frame: Frame, found: Detection) -> Face:
    keypoints_px = as_points(found.keypoints)
    pose = pose_from_keypoints(keypoints_px, frame.intrinsics)
    return Face(frame, pose, keypoints_px=keypoints_px, confidence=float(found.confidence))
