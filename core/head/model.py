"""The mean head: a symmetric spline that gives the skin's distance from the skull's centre in each direction.

docs/methods.md says how its control values were fitted. Azimuth is 0 at the nose and grows towards +x;
elevation grows downwards, as y does.
"""

import json
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import scipy  # loads scipy.interpolate on first use, which identifying a photograph never makes

from core.frame import Array
from core.head.geometry import SKULL_CENTRE_MM
from core.runtime.cache import cached
from resources import RESOURCES

MEAN_HEAD_FILE = RESOURCES / "mean-head.json"

# From -x to +x: the outer and inner corners of both eyes, then the corners of the mouth.
LANDMARKS_MM = np.array(
    [[-45, -30, 45], [-18, -28, 39], [18, -28, 39], [45, -30, 45], [-25, 39, 29], [25, 39, 29]], float
)
# What the colour detector reports: the eyes' centres, the nose tip and the corners of the mouth.
KEYPOINTS_MM = np.array([[-32, -30, 37], [32, -30, 37], [0, 0, 0], [-25, 39, 29], [25, 39, 29]], float)
MIRRORED_ORDER = [1, 0, 2, 4, 3]  # of the keypoints, in a mirror image
EYE_LEVEL_MM = -30.0
MOUTH_LEVEL_MM = 39.0

NECK_ELEVATION_DEG = 66.0  # below it lies the neck, which does not turn with the head

# Knots crowd where the features are.
_AZIMUTH_KNOTS_DEG = [0, 3, 6, 9, 12, 16, 21, 27, 34, 42, 52, 64, 80, 100, 125, 150, 180]
_ELEVATION_KNOTS_DEG = [-90, -70, -52, -40, -32, *range(-26, 41, 3), 44, 48, 53, 59, NECK_ELEVATION_DEG]
_DEGREE = 3
KNOTS_DEG = tuple(np.pad(np.array(k, float), _DEGREE, mode="edge") for k in (_AZIMUTH_KNOTS_DEG, _ELEVATION_KNOTS_DEG))


def direction(azimuth_deg: Array, elevation_deg: Array) -> Array:
    """Unit vectors (..., 3) from the skull's centre."""
    azimuth, elevation = np.broadcast_arrays(np.radians(azimuth_deg), np.radians(elevation_deg))
    level = np.cos(elevation)
    return np.stack([level * np.sin(azimuth), np.sin(elevation), -level * np.cos(azimuth)], axis=-1)


def bearing_deg(head_mm: Array) -> tuple[Array, Array]:
    """The azimuth and elevation of points (..., 3)."""
    x, y, z = np.moveaxis(head_mm - SKULL_CENTRE_MM, -1, 0)
    return np.degrees(np.arctan2(x, -z)), np.degrees(np.arctan2(y, np.hypot(x, z)))


def spline_basis(azimuth_deg: Array, elevation_deg: Array) -> tuple[Array, Array]:
    """The weights of the control columns for each azimuth, and of the control rows for each elevation."""
    across, down = (
        scipy.interpolate.BSpline.design_matrix(angles, knots, _DEGREE).toarray()
        for angles, knots in zip((np.abs(azimuth_deg), elevation_deg), KNOTS_DEG, strict=True)
    )
    return across, down


class MeanHead:
    """The spline, and its samples on a grid of elevations (rows) by azimuths (columns), about 2 mm apart."""

    def __init__(self, control_mm: Array) -> None:
        self._control_mm = control_mm
        self.azimuths_deg = np.linspace(-180, 180, 301)
        self.elevations_deg = np.linspace(-89, NECK_ELEVATION_DEG, 130)
        # Cached, because importing SciPy's splines takes a quarter of a start.
        sampled = cached("mean-head", [Path(__file__), repr(control_mm.tolist())], lambda: self._sampled().tobytes())
        radius_mm = np.frombuffer(sampled).reshape(len(self.elevations_deg), -1)
        self.points_mm = SKULL_CENTRE_MM + radius_mm[..., None] * direction(
            self.azimuths_deg, self.elevations_deg[:, None]
        )
        normals = np.cross(np.gradient(self.points_mm, axis=0), np.gradient(self.points_mm, axis=1))
        self.normals = normals / np.linalg.norm(normals, axis=-1, keepdims=True)
        self.is_face = on_face(self.points_mm)

    def radius_mm(self, azimuth_deg: Array, elevation_deg: Array) -> Array:
        angles = np.broadcast_arrays(np.abs(azimuth_deg), np.clip(elevation_deg, -90, NECK_ELEVATION_DEG))
        radius: Array = self._spline(np.stack(angles, axis=-1))
        return radius

    def _sampled(self) -> Array:
        across, down = spline_basis(self.azimuths_deg, self.elevations_deg)
        radius_mm: Array = down @ self._control_mm.T @ across.T
        return radius_mm

    @cached_property
    def _spline(self) -> Any:
        return scipy.interpolate.NdBSpline(KNOTS_DEG, self._control_mm, _DEGREE)


def on_face(head_mm: Array) -> Array:
    """Which points lie between the forehead and the chin, and in front of the ears: skin that hair seldom hides."""
    y, z = head_mm[..., 1], head_mm[..., 2]
    inside: Array = (y > -72) & (y < 86) & (z < 88 - 0.9 * np.maximum(y - 45, 0) - 0.9 * np.maximum(-y - 35, 0))
    return inside


@cache
def mean_head() -> MeanHead:
    return MeanHead(np.array(json.loads(MEAN_HEAD_FILE.read_text(encoding="utf-8"))["control_mm"]))
