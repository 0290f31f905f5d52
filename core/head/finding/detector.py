"""Faces and their poses from colour alone."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from core.frame import Array, Frame
from core.head.crops import as_complex, as_points, brightened, centred_origin, square_crop
from core.head.face import Face
from core.head.finding.yunet import CROP_SIDE_PX, Detection, YuNet
from core.head.pose.network import placement_near
from core.head.pose.placement import Placement
from core.head.subject import RIVAL_SHARE, prominence_of

# YuNet finds faces from about 14 to 300 px high, so the search takes two scales.
FINE_SEARCH_SIDES_PX = (320, 1280)
FINE_SEARCH_SHRINK = 3
COARSE_SEARCH_SIDE_PX = 88
COARSE_SEARCH_MARGIN_PX = 20  # a face that fills the picture needs some surroundings
COARSE_SMALLEST_FACE_PX = 16
LAST_SEARCH_SIDE_PX = 640  # measured on FRMDB: it finds two in three of the profiles that those miss
MAX_CANDIDATES = 48

# YuNet's box on the mean head.
BOX_HEIGHT_MM = 200.0
BOX_CENTRE_MM = np.array([0.0, -8.0, 68.0])

CROP_BOX_HEIGHT_PX = 80  # the close-up on which its keypoints are steadiest
MAX_LEAN_DEG = 60.0  # a head that leans further is lying on its side

# YuNet's confidence. The first is reached by most profiles seen from above, and by no bottle, hand or shoulder.
MIN_CONFIDENCE = 0.6
SURE_CONFIDENCE = 0.8  # a close-up nearly always confirms a detection this sure


class FaceDetector:
    """Finds and poses upright faces: YuNet searches, the pose network places, and both must see a face there."""

    def __init__(self, path: Path) -> None:
        self._network = YuNet(path)

    def detect(self, frame: Frame, known: Sequence[Face] = (), *, main_only: bool = False) -> list[Face]:
        """Every face but those in `known`. One on its side or upside down is left out.

        With `main_only`, one face is expected. Those that cannot be the most prominent may be left out, which is
        quicker, and a picture that shows none is searched more closely.
        """
        searches = self._searches(frame, main_only=main_only)
        return next(filter(None, (self._faces_among(frame, found, known, main_only) for found in searches)), [])

    def follow(self, frame: Frame, previous: Face) -> Face | None:
        """The face that is where `previous` was, or near it."""
        before = Placement.of(previous)
        found = self._close_up(frame, _box_of(previous), before.px_per_mm)
        if found is None or found.confidence < MIN_CONFIDENCE:
            return None
        face = _upright_face(frame, placement_near(frame.colour, before._replace(middle_px=found.middle)))
        return face and _seen_as(face, found)

    def _searches(self, frame: Frame, *, main_only: bool) -> Iterator[list[Detection]]:
        """Yields the candidates of ever more thorough searches, the surest first. None is yielded twice."""
        longest = max(frame.colour.shape[:2])
        fine_side_px = min(np.clip(longest / FINE_SEARCH_SHRINK, *FINE_SEARCH_SIDES_PX), 2 * longest)
        reduced = brightened(_resized(frame.colour, min(fine_side_px, longest)))
        found = self._search(_resized(reduced, COARSE_SEARCH_SIDE_PX), longest, margin=COARSE_SEARCH_MARGIN_PX)
        if main_only:
            first = _contenders(found, frame, unseen_px=COARSE_SMALLEST_FACE_PX * longest / COARSE_SEARCH_SIDE_PX)
            yield [found[index] for index in first]
            found = [each for index, each in enumerate(found) if index not in first]
        found += self._search(_resized(reduced, fine_side_px), longest)
        yield sorted(found, key=lambda each: -each.confidence)
        if main_only:
            yield self._search(_resized(frame.colour, LAST_SEARCH_SIDE_PX), longest)

    def _search(self, colour: Array, longest_px: int, *, margin: int = 0) -> list[Detection]:
        """Detects in a resized picture, and gives positions in the frame, whose longer side is `longest_px`."""
        step = longest_px / max(colour.shape[:2])
        framed = cv2.copyMakeBorder(colour, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        return [each.moved(step, -step * margin * (1 + 1j)) for each in self._network(framed)]

    def _faces_among(
        self, frame: Frame, detections: list[Detection], known: Sequence[Face], main_only: bool
    ) -> list[Face]:
        taken, faces = [_box_of(face) for face in known], []
        for found in detections[:MAX_CANDIDATES]:
            face = None if any(found.overlaps(other) for other in taken) else self._examine(frame, found, main_only)
            if face and not any(_box_of(face).overlaps(other) for other in taken):
                taken.append(_box_of(face))
                faces.append(face)
        return faces

    def _examine(self, frame: Frame, found: Detection, main_only: bool) -> Face | None:
        """Poses a candidate. A close-up confirms it, and gives keypoints that do not depend on the search's scale.

        A sure face in a picture of one is identified as well without it.
        """
        guess = Placement(found.middle, found.height / BOX_HEIGHT_MM, 0, 0)
        if (face := _upright_face(frame, placement_near(frame.colour, guess, any_way_up=True))) is None:
            return None
        if main_only and found.confidence >= SURE_CONFIDENCE:
            return _seen_as(face, found)
        closer = self._close_up(frame, _box_of(face), Placement.of(face).px_per_mm) or found
        return _seen_as(face, closer) if max(closer.confidence, found.confidence) >= MIN_CONFIDENCE else None

    def _close_up(self, frame: Frame, box: Detection, px_per_mm: complex) -> Detection | None:
        step = px_per_mm * BOX_HEIGHT_MM / CROP_BOX_HEIGHT_PX
        origin = centred_origin(box.centre, step, CROP_SIDE_PX)
        seen = self._network(brightened(square_crop(frame.colour, step, origin, CROP_SIDE_PX)))
        return next((found for each in seen if (found := each.moved(step, origin)).overlaps(box)), None)


def _contenders(found: list[Detection], frame: Frame, *, unseen_px: float) -> list[int]:
    """The indices of the detections that could be the main face; none if a face too small to find could be it."""
    middles_px = as_points(np.array([each.centre for each in found]))
    weights = [
        prominence_of(each.height, middle_px, each.confidence, frame.intrinsics)
        for each, middle_px in zip(found, middles_px, strict=True)
    ]
    if not found or max(weights) < unseen_px or found[np.argmax(weights)].confidence < SURE_CONFIDENCE:
        return []
    return [index for index, weight in enumerate(weights) if weight > RIVAL_SHARE * max(weights)]


def _upright_face(frame: Frame, placement: Placement | None) -> Face | None:
    if placement is None or abs(math.degrees(cmath.phase(placement.px_per_mm))) > MAX_LEAN_DEG:
        return None
    return Face(frame, placement.pose(frame.intrinsics))


def _seen_as(face: Face, found: Detection) -> Face:
    return replace(face, keypoints_px=as_points(found.keypoints), confidence=found.confidence)


def _resized(colour: Array, longest_px: float) -> Array:
    factor = longest_px / max(colour.shape[:2])
    size = max(round(colour.shape[1] * factor), 1), max(round(colour.shape[0] * factor), 1)
    return cv2.resize(colour, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def _box_of(face: Face) -> Detection:
    centre = complex(as_complex(face.to_pixels(BOX_CENTRE_MM)))
    return Detection(centre, BOX_HEIGHT_MM * face.px_per_mm, np.empty(0, complex), face.confidence)
