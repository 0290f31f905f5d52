"""A head's pose as a picture shows it."""

import cmath
import math
from typing import NamedTuple, Self

import cv2
import numpy as np

from core.frame import Array, Intrinsics
from core.head.crops import as_complex, as_points
from core.head.face import Face
from core.head.geometry import HeadPose, about_axes, line_of_sight
from core.head.model import KEYPOINTS_MM
from resources import RESOURCES

MIDDLE_MM = KEYPOINTS_MM.mean(axis=0)
NETWORK_FILE = RESOURCES / "calibration" / "pose.onnx"  # here, so that naming it does not load the runtime


class Placement(NamedTuple):
    """The head turns by `yaw_deg`, tips about the camera's x axis by `tilt_deg`, and is then laid into the picture.

    Positions are complex numbers, x + iy, so `px_per_mm` holds both the size and the lean. Unlike pitch and roll, tilt
    and lean stay distinct in profile.
    """

    middle_px: complex
    px_per_mm: complex
    yaw_deg: float
    tilt_deg: float

    @classmethod
    def of(cls, face: Face) -> Self:
        middle_mm, lens = face.pose.to_camera(MIDDLE_MM), face.frame.intrinsics
        rotation = line_of_sight(middle_mm).T @ face.pose.rotation
        lean = np.arctan2(-rotation[0, 1], rotation[1, 1])
        px_per_mm = cmath.rect(lens.fy * face.pose.scale / middle_mm[2], lean)
        tilt_deg = -np.degrees(np.arcsin(np.clip(rotation[2, 1], -1, 1)))
        yaw_deg = np.degrees(np.arctan2(rotation[2, 0], rotation[2, 2]))
        return cls(complex(as_complex(lens.project(middle_mm))), px_per_mm, float(yaw_deg), float(tilt_deg))

    def moved(self, right_mm: float, down_mm: float, growth_percent: float, lean_deg: float) -> Self:
        """Along its own axes, so that a step means the same at any size and lean."""
        change = cmath.exp(complex(growth_percent / 100, math.radians(lean_deg)))
        middle_px = self.middle_px + self.px_per_mm * complex(right_mm, down_mm)
        return self._replace(middle_px=middle_px, px_per_mm=self.px_per_mm * change)

    def pose(self, lens: Intrinsics) -> HeadPose:
        """For a head of mean size."""
        middle_mm = lens.deproject(as_points(np.array(self.middle_px)), lens.fy / abs(self.px_per_mm))
        lean = about_axes("z", math.degrees(cmath.phase(self.px_per_mm)))
        rotation = line_of_sight(middle_mm) @ lean @ facing(self.yaw_deg, self.tilt_deg)
        return HeadPose(rotation, middle_mm - rotation @ MIDDLE_MM)


def facing(yaw_deg: float, tilt_deg: float) -> Array:
    """The rotation of a head without lean."""
    return about_axes("xy", -tilt_deg, -yaw_deg)


def from_afar(head_mm: Array, yaw_deg: float, tilt_deg: float) -> Array:
    """Points (..., 3) of a head without lean, in millimetres from its middle: rightward, downward and away."""
    rotation = facing(yaw_deg, tilt_deg)
    matrix = np.column_stack([rotation, -rotation @ MIDDLE_MM])
    return cv2.transform(head_mm.reshape(1, -1, 3), matrix).reshape(head_mm.shape)
