"""Faces and their poses from colour alone."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from core.frame import Array, Frame
from core.head.crops import as_complex, as_points, brightened, square_crop
from core.head.face import Face
from core.head.keypoint_fit import pose_from_keypoints
from core.head.yunet import Detection, YuNet

# YuNet finds faces from about 14 to 300 px high, so the search takes two scales.
FINE_SEARCH_SIDES_PX = (320, 1280)
FINE_SEARCH_SHRINK = 3
COARSE_SEARCH_SIDE_PX = 88
COARSE_SEARCH_MARGIN_PX = 20  # a face that fills the picture needs some surroundings
MIN_SEARCH_CONFIDENCE = 0.45
MIN_CONFIDENCE = 0.65
MAX_FACES = 24

# YuNet's box on the mean head.
BOX_HEIGHT_MM = 200.0
BOX_CENTRE_MM = np.array([0.0, -8.0, 68.0])

CROP_SIDE_PX = 128
# The face's height and its offset from the middle of the crop, in pixels. A keypoint wanders by about 2 mm with where
# the face falls on the network's grid; looks that fall differently average that out.
LOOKS = ((80, 0j), (74, 4 + 4j), (86, -2 + 2j), (78, 2 - 6j))
MAX_IGNORED_LEAN_DEG = 12.0


class FaceDetector:
    """A search of the picture, then close looks at each face and at its mirror image. Safe on any thread."""

    def __init__(self, path: Path) -> None:
        self._network = YuNet(path)

    def detect(self, frame: Frame, known: Sequence[Face] = ()) -> list[Face]:
        """Every face but those in `known`, the most prominent first."""
        taken = [_box_of(face) for face in known]
        faces = []
        for start in self._search(frame.colour)[:MAX_FACES]:
            if any(start.overlaps(other) for other in taken):
                continue
            first = self._look(frame.colour, start, 0.0, LOOKS[:1])
            face = first and self.refine(_face(frame, first))
            if face and not any(_box_of(face).overlaps(other) for other in taken):
                taken.append(_box_of(face))
                faces.append(face)
        return sorted(faces, key=lambda face: -face.px_per_mm * face.confidence**2)

    def follow(self, frame: Frame, previous: Face) -> Face | None:
        """The face that is where `previous` was, or near it, from one look."""
        found = self._look(frame.colour, _box_of(previous), _lean_deg(previous), LOOKS[:1])
        return found and _face(frame, found)

    def refine(self, face: Face) -> Face | None:
        """This face with the steadiest keypoints to be had, at four times the cost of `follow`."""
        found = self._look(face.frame.colour, _box_of(face), _lean_deg(face), LOOKS)
        return found and _face(face.frame, found)

    def _search(self, colour: Array) -> list[Detection]:
        longest = max(colour.shape[:2])
        fine = _resized(colour, min(np.clip(longest / FINE_SEARCH_SHRINK, *FINE_SEARCH_SIDES_PX), 2 * longest))
        fine = brightened(fine)
        coarse, margin = _resized(fine, COARSE_SEARCH_SIDE_PX), COARSE_SEARCH_MARGIN_PX
        framed = cv2.copyMakeBorder(coarse, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        fine_step, coarse_step = longest / max(fine.shape[:2]), longest / max(coarse.shape[:2])
        found = [each.moved(fine_step, 0) for each in self._network(fine)]
        found += [each.moved(coarse_step, -coarse_step * margin * (1 + 1j)) for each in self._network(framed)]
        found = [each for each in found if each.confidence >= MIN_SEARCH_CONFIDENCE]
        return sorted(found, key=lambda each: -each.confidence)

    def _look(
        self, colour: Array, start: Detection, lean_deg: float, looks: Sequence[tuple[int, complex]]
    ) -> Detection | None:
        seen = []
        for height_px, offset_px in looks:
            step = start.height / height_px * np.exp(1j * np.radians(lean_deg))
            origin = start.centre - step * ((1 + 1j) * (CROP_SIDE_PX - 1) / 2 + offset_px)
            crop = brightened(square_crop(colour, step, origin, CROP_SIDE_PX))
            mirrored = [each.mirrored(CROP_SIDE_PX) for each in self._network(cv2.flip(crop, 1))]
            for side in (self._network(crop), mirrored):
                seen += [each for each in (each.moved(step, origin) for each in side) if each.overlaps(start)][:1]
        if len(seen) < len(looks):
            return None
        mean = Detection(*(np.mean(values, axis=0) for values in zip(*seen, strict=True)))
        return mean if mean.confidence >= MIN_CONFIDENCE else None


def _resized(colour: Array, longest_px: float) -> Array:
    factor = longest_px / max(colour.shape[:2])
    size = max(round(colour.shape[1] * factor), 1), max(round(colour.shape[0] * factor), 1)
    return cv2.resize(colour, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def _box_of(face: Face) -> Detection:
    centre = complex(as_complex(face.to_pixels(BOX_CENTRE_MM)))
    return Detection(centre, BOX_HEIGHT_MM * face.px_per_mm, np.empty(0, complex), face.confidence)


def _lean_deg(face: Face) -> float:
    """How far to turn the picture so that the head stands about upright."""
    down_x, down_y, _ = face.pose.apparent_rotation[:, 1]
    lean_deg = np.degrees(np.arctan2(-down_x, down_y))
    return float(lean_deg - np.clip(lean_deg, -MAX_IGNORED_LEAN_DEG, MAX_IGNORED_LEAN_DEG))


def _face(frame: Frame, found: Detection) -> Face:
    keypoints_px = as_points(found.keypoints)
    pose = pose_from_keypoints(keypoints_px, frame.intrinsics)
    return Face(frame, pose, keypoints_px=keypoints_px, confidence=float(found.confidence))
