"""The coloured 3-D surface that one picture shows of a head."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from core.frame import Array, Box, Frame
from core.head.depth import clean_depth
from core.head.face import Face
from core.head.model import mean_head
from core.runtime.jit import compiled
from core.views.raster import draw_triangles

SURFACE_PX_PER_MM = 0.7
SURFACE_RADIUS_MM = 135.0
SURFACE_CENTRE_MM = np.array([0.0, -10.0, 70.0])
HEAD_DEPTH_MM = 130.0  # before and behind the centre; the rest is background
HOLE_SIGMA_MM = 3.0
MAX_SLOPE = 8.0  # neighbours further apart than this many samples are on different surfaces
NECK_LEVEL_MM = 112.0


@dataclass(frozen=True, eq=False)
class Surface:
    """A grid of points (rows, columns, 3) in head coordinates, with their colours and which of them were seen.

    Head coordinates take out the capture's own turn, so one that is a few degrees off frontal comes out straight.
    Neighbours more than `max_edge_mm` apart are not joined. `estimated` means that the shape is the mean head's.
    """

    points_mm: Array
    colour: Array
    seen: Array
    max_edge_mm: float
    estimated: bool

    @cached_property
    def _triangles(self) -> Array:
        return _joined(self.points_mm, self.seen, self.max_edge_mm)

    @cached_property
    def _places_and_light(self) -> tuple[Array, Array]:
        """Where each vertex lies in the colour picture, and a light that changes nothing."""
        across, down = np.meshgrid(
            *((np.arange(size, dtype=np.float32) + 0.5) / size for size in self.seen.shape[::-1])
        )
        light = np.tile(np.array([1, 0], np.float32), (self.seen.size, 1))
        return np.column_stack([across.ravel(), down.ravel()]), light

    def draw(self, vertices: Array, width: int, height: int) -> tuple[Array, Array]:
        """Draw the colour and the depth, given each point's place (x px, y px, depth mm) in the new picture."""
        colour, depth_mm = np.zeros((height, width, 3), np.uint8), np.zeros((height, width), np.float32)
        flat = np.ascontiguousarray(vertices.reshape(-1, 3), np.float32)
        draw_triangles(flat, self._triangles, *self._places_and_light, self.colour, depth_mm, colour)
        return colour, depth_mm


def surface_of(face: Face, *, px_per_mm: float = SURFACE_PX_PER_MM, smoothing_mm: float = 0.0) -> Surface:
    """The face's own surface, sampled at `px_per_mm` or less. Without depth, its colours on the mean head.

    `smoothing_mm` is the sigma of a further Gaussian over measured depth.
    """
    frame = face.frame.cropped(Box.about(face.to_pixels(SURFACE_CENTRE_MM), SURFACE_RADIUS_MM * face.px_per_mm))
    px_per_mm = min(px_per_mm, face.px_per_mm)
    frame = with_unmapped_colour_filled(frame).shrunk(px_per_mm / face.px_per_mm)
    if face.fitted_to_depth:
        depth_mm = _measured_depth(frame, float(face.pose.to_camera(SURFACE_CENTRE_MM)[2]), px_per_mm)
        if smoothing_mm:
            depth_mm = smoothed_within(depth_mm, depth_mm > 0, sigma_px=smoothing_mm * px_per_mm) * (depth_mm > 0)
    else:
        depth_mm = _mean_head_depth(frame, face)
    points_mm = face.pose.to_head(frame.intrinsics.point_cloud(depth_mm)).astype(np.float32)
    seen = (depth_mm > 0) & (points_mm[..., 1] < NECK_LEVEL_MM)
    return Surface(points_mm, frame.colour, seen, MAX_SLOPE / px_per_mm, estimated=not face.fitted_to_depth)


def with_unmapped_colour_filled(frame: Frame) -> Frame:
    """Fill in pure black pixels, which registering colour to depth leaves where the colour camera could not see."""
    if frame.depth_mm is None:
        return frame
    unmapped = cv2.inRange(frame.colour, np.zeros(3), np.zeros(3)).astype(bool)
    if not unmapped.any():
        return frame
    filled = smoothed_within(frame.colour.astype(np.float32), ~unmapped, sigma_px=1.5).astype(np.uint8)
    return replace(frame, colour=np.where(unmapped[..., None], filled, frame.colour))


def smoothed_within(values: Array, valid: Array, *, sigma_px: float) -> Array:
    """A Gaussian mean of the valid pixels alone, which also reaches a little way past them."""
    weights = valid.astype(np.float32).reshape(valid.shape + (1,) * (values.ndim - 2))
    total, weight = (cv2.GaussianBlur(picture, (0, 0), sigma_px) for picture in (values * weights, weights))
    mean: Array = total / np.maximum(weight.reshape(weights.shape), 1e-6)
    return mean


def _measured_depth(frame: Frame, centre_mm: float, px_per_mm: float) -> Array:
    """The head's filtered depth, without the background. Small holes, as eyes and glasses leave, are filled."""
    assert frame.depth_mm is not None
    depth_mm = clean_depth(frame.depth_mm * (np.abs(frame.depth_mm - centre_mm) < HEAD_DEPTH_MM), px_per_mm=px_per_mm)
    outline = (depth_mm > 0).astype(np.uint8)
    cv2.drawContours(
        outline, cv2.findContours(outline, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), cv2.FILLED
    )
    holes = outline > (depth_mm > 0)
    if holes.any():
        depth_mm[holes] = smoothed_within(depth_mm, depth_mm > 0, sigma_px=HOLE_SIGMA_MM * px_per_mm)[holes]
    return depth_mm


def _mean_head_depth(frame: Frame, face: Face) -> Array:
    points_mm = face.pose.to_camera(bare_head().points_mm)
    vertices = np.dstack([frame.intrinsics.project(points_mm), points_mm[..., 2]])
    return bare_head().draw(vertices, frame.intrinsics.width, frame.intrinsics.height)[1]


@lru_cache(maxsize=1)
def bare_head() -> Surface:
    """The mean head without colour, for drawing its depth."""
    points_mm = mean_head().points_mm[::2, ::2].astype(np.float32)
    return Surface(points_mm, np.zeros(points_mm.shape, np.uint8), np.ones(points_mm.shape[:2], bool), 1e6, True)


@compiled
def _joined(points: Array, seen: Array, max_edge: float) -> Array:
    """The grid's triangles that span a gap between samples, and not a hole or the edge of a nose."""

    def near(row: int, column: int, other_row: int, other_column: int) -> bool:
        dx = points[row, column, 0] - points[other_row, other_column, 0]
        dy = points[row, column, 1] - points[other_row, other_column, 1]
        dz = points[row, column, 2] - points[other_row, other_column, 2]
        return bool(dx * dx + dy * dy + dz * dz < max_edge * max_edge)

    rows, columns = seen.shape
    kept, count = np.empty((2 * rows * columns, 3), np.int32), 0
    for y in range(rows - 1):
        for x in range(columns - 1):
            if not (seen[y, x + 1] and seen[y + 1, x] and near(y, x + 1, y + 1, x)):
                continue
            first = y * columns + x
            if seen[y, x] and near(y, x, y, x + 1) and near(y, x, y + 1, x):
                kept[count, 0], kept[count, 1], kept[count, 2] = first, first + 1, first + columns
                count += 1
            if seen[y + 1, x + 1] and near(y + 1, x + 1, y, x + 1) and near(y + 1, x + 1, y + 1, x):
                kept[count, 0], kept[count, 1], kept[count, 2] = first + 1, first + columns + 1, first + columns
                count += 1
    return kept[:count]
