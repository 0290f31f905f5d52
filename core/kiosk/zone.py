"""Where someone must stand for the kiosk to attend to them."""

from enum import Enum, auto
from typing import NamedTuple, Self

import numpy as np

from core.frame import Frame
from core.head.face import Face
from core.head.geometry import SKULL_CENTRE_MM
from core.settings import Settings

SLACK = 1.12  # whoever is being attended to may sway this far past the edge
SAME_HEAD_MM = 120.0
APPROACH = 1.5  # someone within this many times the zone's depth is invited in
RING_RADIUS_MM = 165.0  # the ring that the screen draws round a head
# Without depth, the guide's radius as a share of the picture's shorter side, at the default depth of the zone.
# It is the size that it has on a RealSense D435, so that the screen looks the same with any camera.
GUIDE_SHARE, GUIDE_SHARE_AT_MM = 0.176, 1200.0


class Place(Enum):
    INSIDE = auto()
    TOO_FAR = auto()
    ASIDE = auto()
    AWAY = auto()


class Zone(NamedTuple):
    """The area up to `far_mm` from the camera, in the middle `width` of the picture. `held` is the attended face.

    Without depth no distance is known. The zone is then what the screen shows: a head's ring must be as large as the
    guide, and `far_mm` only sets the guide's size.
    """

    far_mm: float
    width: float
    held: Face | None = None

    @classmethod
    def of(cls, settings: Settings, held: Face | None = None) -> Self:
        return cls(settings.kiosk_zone_far_mm, settings.kiosk_zone_width, held)

    def guide_radius_px(self, frame: Frame) -> float:
        """The radius of the ring round a head at the far edge."""
        lens = frame.intrinsics
        if frame.depth_mm is None:
            return GUIDE_SHARE * min(lens.width, lens.height) * GUIDE_SHARE_AT_MM / self.far_mm
        return RING_RADIUS_MM * lens.fy / self.far_mm

    def place_of(self, face: Face) -> Place:
        slack = SLACK if self._is_held(face) else 1.0
        off_centre = abs(2 * face.to_pixels(SKULL_CENTRE_MM)[0] / face.frame.intrinsics.width - 1)
        reach = self._relative_distance(face)
        if reach > APPROACH:
            return Place.AWAY
        if off_centre > slack * self.width:
            return Place.ASIDE
        return Place.TOO_FAR if reach > slack else Place.INSIDE

    def _relative_distance(self, face: Face) -> float:
        """How far away the face is, with 1 at the far edge."""
        if face.frame.depth_mm is None:
            return self.guide_radius_px(face.frame) / ring_radius_px(face)
        return distance_mm(face) / self.far_mm

    def _is_held(self, face: Face) -> bool:
        if self.held is None:
            return False
        return bool(np.linalg.norm(face.pose.skull_centre_mm - self.held.pose.skull_centre_mm) < SAME_HEAD_MM)


def ring_radius_px(face: Face) -> float:
    return RING_RADIUS_MM * face.px_per_mm


def distance_mm(face: Face) -> float:
    """The distance to the middle of the head. Without depth it only tells who is nearer."""
    return float(face.pose.skull_centre_mm[2])
