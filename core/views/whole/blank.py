"""The blank, which is the starting mesh of every whole head: the mean head, with ears and a short neck, on one grid.

Each vertex lies on a fixed ray from the skull's centre, so a head is one radius a vertex, and whatever the radii are,
it is closed and in one piece. Rows run from the crown to the edge of the cut through the neck, and the last row is the
middle of that cut. Columns run round from the back of the head, so flipping them mirrors it.
"""

from functools import cache

import cv2
import numpy as np

from core.frame import Array, Intrinsics
from core.head.geometry import SKULL_CENTRE_MM
from core.head.model import NECK_ELEVATION_DEG, bearing_deg, direction, mean_head
from core.views.raster import draw_triangles, grid_triangles
from core.views.rendering import Canvas

ROWS, COLUMNS = 177, 241
CLAY = np.full((2, 2, 3), (214, 208, 200), np.uint8)

# Vertices crowd on the face, about 1.4 mm apart.
_ACROSS = np.linspace(-1, 1, COLUMNS)
_AZIMUTHS_DEG = 180 * (0.55 * _ACROSS + 0.45 * _ACROSS**5)
_DOWN = np.cumsum(np.interp(np.arange(ROWS - 1), (0, 14, 42, 125, 145, 175), (2.3, 2.3, 1, 1, 1.35, 0.7)))
_DOWN = (_DOWN - _DOWN[0]) / (_DOWN[-1] - _DOWN[0])  # each row's share of the way from the crown to the cut

# The sizes below were set by eye to suit the mean head.
_THROAT_MM = 32.0  # in front of the skull's centre
_CUT_DROP_MM, _CUT_SLOPE = 126.0, 0.36  # below the skull's centre; it rises towards the nape
_EAR_CENTRE_MM, _EAR_HALF_SIZE_MM, _EAR_LEAN = (-9.0, 124.0), (30.0, 17.0), 0.22  # (y, z)
_HAIRLINE_AZIMUTHS_DEG = (0, 20, 42, 56, 70, 80, 88, 95, 112, 124, 145, 180)
_SHORT_HAIRLINE_MM = (-92, -92, -86, -62, -38, -18, -20, -42, -38, 0, 34, 42)
_LONG_HAIRLINE_MM = (-92, -92, -86, -62, -38, -8, 22, 48, 62, 70, 74, 74)


def ramp(values: Array | float, start: float, end: float) -> Array:
    """A smooth step from 0 at `start` to 1 at `end`, which may be the smaller."""
    share = np.clip((values - start) / (end - start), 0, 1)
    step: Array = share * share * (3 - 2 * share)
    return step


def blurred(values: Array, sigma: float) -> Array:
    """A Gaussian blur of a grid, in vertices, that leaves no seam at the back of the head."""
    reach = int(3 * sigma) + 1
    wrapped = np.concatenate([values[:, -reach - 1 : -1], values, values[:, 1 : reach + 1]], axis=1, dtype=np.float32)
    return cv2.GaussianBlur(wrapped, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)[:, reach:-reach]


def normals_of(points_mm: Array) -> Array:
    """Outward unit normals of a grid of vertices."""
    across = np.roll(points_mm[:, :-1], -1, axis=1) - np.roll(points_mm[:, :-1], 1, axis=1)
    normals = np.cross(np.gradient(points_mm[:, :-1], axis=0), across)
    normals[0], normals[-1] = (0, -1, 0), (0, 1, _CUT_SLOPE)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-9
    return np.concatenate([normals, normals[:, :1]], axis=1)


class Blank:
    """The starting mesh, with a value for each vertex in each array. `ear_mm` is the ears' height above `radius_mm`."""

    def __init__(self) -> None:
        fine_deg = np.linspace(30, 89, 591)[:, None]
        below_cut = _radius_mm(_AZIMUTHS_DEG, fine_deg) * _towards_cut(direction(_AZIMUTHS_DEG, fine_deg))
        self._cut_deg = np.array(
            [np.interp(_CUT_DROP_MM, np.maximum.accumulate(c), fine_deg[:, 0]) for c in below_cut.T]
        )
        elevations_deg = np.vstack([_DOWN[:, None] * (self._cut_deg + 90) - 90, np.full(COLUMNS, 90)])
        self.rays = direction(_AZIMUTHS_DEG, elevations_deg).astype(np.float32)
        self.radius_mm = _radius_mm(_AZIMUTHS_DEG, np.minimum(elevations_deg, 89)).astype(np.float32)
        self.radius_mm[-1] = self.radius_mm[-2]
        # Away from the face, round off the spline's ripples and the corner where the neck meets it.
        _, y, z = np.moveaxis(self.points(self.radius_mm), -1, 0)
        self.radius_mm += (
            (blurred(self.radius_mm, 3) - self.radius_mm)
            * np.maximum(ramp(z, 60, 95), ramp(y, 80, 90))
            * ramp(np.arange(ROWS), ROWS - 4, ROWS - 16)[:, None]
        )
        self.rays[[0, -1]] = np.array([[[0, -1, 0]], [[0, 1, 0]]])  # exactly, as is the seam, so that the mesh closes
        self.rays[:, -1] = self.rays[:, 0] = self.rays[:, 0] * (0, 1, 1)
        self.radius_mm[-2:] = _CUT_DROP_MM / _towards_cut(self.rays[-2:])
        self.points_mm = self.points(self.radius_mm)
        self.normals = normals_of(self.points_mm)
        x, y, z = np.moveaxis(self.points_mm, -1, 0)
        self.ear_mm, self.ear_shade, self.near_ear = _ears(y, z)
        # The neck does not turn with the head, and collars hide it, so its measured depth is ignored.
        self.neck = ramp(y + 0.6 * np.maximum(z - 70, 0), 88, 118) * ramp(y, 20, 70) * ramp(z, 35, 65)
        self.throat = ramp(y, 78, 90) * ramp(z, 52, 68) * ramp(z, 115, 90)
        self.features = ramp(np.abs(x), 40, 18) * ramp(z, 70, 50) * ramp(y, -50, -25)  # the nose and the mouth
        self.sides = ramp(z, 45, 65) * ramp(y, -60, -40) * ramp(np.abs(x), 35, 50)
        self.short_hair, self.long_hair = (
            ramp(np.interp(np.abs(_AZIMUTHS_DEG), _HAIRLINE_AZIMUTHS_DEG, line_mm) - y, -7, 7).astype(np.float32)
            for line_mm in (_SHORT_HAIRLINE_MM, _LONG_HAIRLINE_MM)
        )
        self.cheeks = (np.abs(x) > 20) & (np.abs(x) < 55) & (np.abs(y + 2) < 12) & (z < 80)
        self.below_ears = (np.abs(y - 42) < 12) & (np.abs(z - 125) < 20)
        self.triangles = grid_triangles(ROWS, COLUMNS)
        self.uv = np.stack(np.meshgrid(*((np.arange(n) + 0.5) / n for n in (COLUMNS, ROWS))), axis=-1)
        self.uv = self.uv.reshape(-1, 2).astype(np.float32)

    def points(self, radius_mm: Array) -> Array:
        """The vertices for these radii. Those on the seams, at the poles and down the back, are made to coincide."""
        radius_mm = radius_mm.astype(np.float32)
        radius_mm[[0, -1]] = radius_mm[[0, -1]].mean(axis=1, keepdims=True)
        radius_mm[:, -1] = radius_mm[:, 0]
        return SKULL_CENTRE_MM.astype(np.float32) + radius_mm[..., None] * self.rays

    def place_of(self, head_mm: Array) -> tuple[Array, Array]:
        """The fractional row and column of the ray through each point."""
        azimuth_deg, elevation_deg = bearing_deg(head_mm)
        cut_deg = np.interp(azimuth_deg, _AZIMUTHS_DEG, self._cut_deg)
        row = np.interp((elevation_deg + 90) / (cut_deg + 90), _DOWN, np.arange(ROWS - 1))
        return row, np.interp(azimuth_deg, _AZIMUTHS_DEG, np.arange(COLUMNS))


@cache
def blank() -> Blank:
    return Blank()


def draw_grid(
    vertices: Array, size: Canvas | Intrinsics, texture: Array = CLAY, gain: Array | float = 1.0
) -> tuple[Array, Array]:
    """The colour and depth pictures of a head's grid, whose vertices are given as (x px, y px, depth mm)."""
    light = np.zeros((ROWS * COLUMNS, 2), np.float32)
    light[:, 0] = np.ravel(gain)
    colour, depth_mm = np.zeros((size.height, size.width, 3), np.uint8), np.zeros((size.height, size.width), np.float32)
    draw_triangles(vertices.reshape(-1, 3), blank().triangles, blank().uv, light, texture, depth_mm, colour)
    return colour, depth_mm


def _towards_cut(rays: Array) -> Array:
    return rays[..., 1] + _CUT_SLOPE * rays[..., 2]


def _radius_mm(azimuth_deg: Array, elevation_deg: Array) -> Array:
    """The mean head. Where that ends, a level floor under the jaw leads to an upright neck."""
    radius_mm = mean_head().radius_mm(azimuth_deg, elevation_deg)
    elevation, last = np.radians(np.maximum(elevation_deg, NECK_ELEVATION_DEG)), np.radians(NECK_ELEVATION_DEG)
    to_neck_mm = _THROAT_MM + (radius_mm * np.cos(last) - _THROAT_MM) * ramp(np.abs(azimuth_deg), 0, 105)
    extended: Array = np.maximum(radius_mm * np.sin(last) / np.sin(elevation), to_neck_mm / np.cos(elevation))
    return extended


def _ears(y: Array, z: Array) -> tuple[Array, Array, Array]:
    """A dish with a rolled rim that flares towards the back: its height, its shading, and the area near it."""
    down = (y - _EAR_CENTRE_MM[0]) / _EAR_HALF_SIZE_MM[0]
    back = (z - _EAR_CENTRE_MM[1] + _EAR_LEAN * (y - _EAR_CENTRE_MM[0])) / _EAR_HALF_SIZE_MM[1]
    back = back / (1 - 0.25 * np.clip(down, -1, 1))
    ring = np.hypot(down, back)
    # The front of the ear grows out of the cheek, and the rest stands free.
    free = ramp(back - 0.45 * down * (down < 0) + 0.3 * down * (down > 0), -0.9, 0.1)
    bowl = np.exp(-((np.hypot((down - 0.08) / 0.36, (back + 0.25) / 0.5)) ** 3))
    groove = np.exp(-(((ring - 0.68) / 0.11) ** 2)) * free * ramp(down, 0.65, 0.2)
    height_mm = (3 + 9 * ramp(back, -1, 1) - 1.5 * down) * free * (1 - 0.8 * bowl) - 3 * bowl - 2.5 * groove
    shadow = np.exp(-(((ring - 1.17) / 0.14) ** 2)) * free
    shade = 1 - 0.36 * bowl - 0.18 * groove - 0.2 * shadow
    return blurred(height_mm * ramp(ring, 1.22, 0.9), 0.7), shade, ramp(ring, 1.9, 1.3)
