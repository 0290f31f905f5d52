"""Measures how much of a face's shape the depth shows, beyond what a bent sheet could mimic.

Paper bends but does not stretch, so it stays straight along one axis. For each direction of that axis, the best such
sheet is subtracted from both the measured depth and the mean head's, and the two remainders are compared. Of a print,
only noise remains.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from core.frame import Array, Frame
from core.head.geometry import HeadPose, facing_cosines
from core.head.model import mean_head
from core.runtime.jit import compiled

SAMPLE_SPACING_MM = 8.0
MIN_FACING = 0.3  # cosine; steeper skin gives poor depth
MAX_GAP_MM = 60.0  # depth this far from the face's belongs to something before or behind it
OCCLUDING_STEP_MM = 20.0
MIN_SAMPLES = 40
NOISE_CELL_PX = 5.0  # stereo noise is correlated over about this distance
NOSE_HALF_WIDTH_MM, NOSE_LEVELS_MM = 24.0, (-35.0, 18.0)  # the mean head's nose, with a margin for the pose's error

_AXES = np.radians(np.arange(0, 180, 30))


class Samples(NamedTuple):
    """Places on the face that have depth, and their share of those that the camera should see."""

    pixels: Array
    expected_mm: Array
    measured_mm: Array
    on_nose: Array
    coverage: float


class Relief(NamedTuple):
    """`share` is 1 for the mean head and 0 for a sheet; `error` is its standard error, from the measured scatter."""

    share: float
    error: float

    def exceeds(self, least_share: float, standard_errors: float) -> bool:
        """Whether the share is above `least_share`, and that many standard errors above 0."""
        return self.share > max(least_share, standard_errors * self.error)


def sample_face(frame: Frame, pose: HeadPose) -> Samples:
    assert frame.depth_mm is not None
    points, normals, on_nose = _face_points()
    points = pose.to_camera(points)
    facing = facing_cosines(points, normals @ pose.rotation.T)
    in_front = (facing > 0) & (points[:, 2] > 1)
    points, facing, on_nose = points[in_front], facing[in_front], on_nose[in_front]
    pixels = frame.intrinsics.project(points)
    reach_px = SAMPLE_SPACING_MM / 2 * pose.scale * frame.intrinsics.fx / abs(pose.translation_mm[2])
    columns, rows = pixels.T.copy()
    clear = (facing > MIN_FACING) & ~_hidden(columns, rows, points[:, 2].copy(), 2 * reach_px)
    points, pixels, on_nose = points[clear], pixels[clear], on_nose[clear]
    measured_mm = _median_depths(frame.depth_mm, pixels, max(round(0.6 * reach_px), 1))
    valid = measured_mm > 0
    if valid.any():
        ratio = measured_mm / points[:, 2]
        valid &= np.abs(ratio / np.median(ratio[valid]) - 1) * points[:, 2] < MAX_GAP_MM * pose.scale
    return Samples(
        pixels[valid], points[valid, 2], measured_mm[valid], on_nose[valid], valid.sum() / max(len(valid), 1)
    )


def measure_features(samples: Samples, *, px_per_mm: float) -> Relief:
    """The relief of the nose, eye sockets and lips. The sheet may bulge too, so a balloon has none."""
    return _relief(samples, slice(None), px_per_mm, may_bulge=True)


def measure_roundness(samples: Samples, *, px_per_mm: float) -> Relief:
    """How the face curves in both directions at once, leaving out the nose, which can be put through a print."""
    return _relief(samples, ~samples.on_nose, px_per_mm, may_bulge=False)


def _relief(samples: Samples, chosen: Array | slice, px_per_mm: float, *, may_bulge: bool) -> Relief:
    """Measured against the sheet that leaves the least of it. Needs `MIN_SAMPLES`."""
    # In inverse depth a plane is linear in the pixels, at any tilt.
    depths = np.column_stack([samples.expected_mm, samples.measured_mm])[chosen]
    nearness = np.median(depths, axis=0) / depths - 1
    sheets = _sheet_terms(samples.pixels[chosen], may_bulge=may_bulge)
    expected, measured = _left_over(sheets, nearness, np.ones(len(depths)))
    shares = _slope(expected, measured)
    # Hair, spectacles, fingers and the rim of a cut-out fit neither a face nor a sheet, and must not decide.
    misfit = min(measured - shares[:, None] * expected, key=lambda row: row @ row)
    weights = 1 / np.sqrt(1 + (misfit / (3 * np.median(np.abs(misfit)) + 1e-9)) ** 2)
    expected, measured = _left_over(sheets, nearness, weights)
    shares = _slope(expected, measured)
    axis = shares.argmin()
    scatter = measured[axis] - shares[axis] * expected[axis]
    independent = len(depths) * min(SAMPLE_SPACING_MM * px_per_mm / NOISE_CELL_PX, 1) ** 2
    error = np.sqrt(scatter @ scatter / (expected[axis] @ expected[axis]) / independent)
    return Relief(float(shares[axis]), float(error))


def _sheet_terms(pixels: Array, *, may_bulge: bool) -> Array:
    """(axes, terms, samples): any smooth bend across the axis, with some twist and taper along it."""
    x, y = ((pixels - pixels.mean(axis=0)) / pixels.std(axis=0).max()).T
    cos, sin = np.cos(_AXES)[:, None], np.sin(_AXES)[:, None]
    across, along = cos * x + sin * y, cos * y - sin * x
    square = across * across
    bend = [np.ones_like(across), across, square, square * across, square * square]
    bulge = [along * along] if may_bulge else []
    return np.stack([*bend, along, along * across, along * square, *bulge], axis=1)


def _left_over(sheets: Array, values: Array, weights: Array) -> Array:
    """Weighted residuals (columns of `values`, axes, samples) from the least-squares sheet about each axis."""
    terms, values = sheets * weights, values * weights[:, None]
    normal = terms @ terms.mT + 1e-9 * np.eye(terms.shape[1])
    residuals: Array = values - terms.mT @ np.linalg.solve(normal, terms @ values)
    return residuals.transpose(2, 0, 1)


def _slope(expected: Array, measured: Array) -> Array:
    slope: Array = np.einsum("ij,ij->i", expected, measured) / np.einsum("ij,ij->i", expected, expected)
    return slope


@cache
def _face_points() -> tuple[Array, Array, Array]:
    """Evenly spaced points on the mean face, their normals, and which of them are on the nose."""
    head = mean_head()
    points, normals = head.points_mm[head.is_face], head.normals[head.is_face]
    cells = np.round(points / SAMPLE_SPACING_MM)
    central_first = np.argsort(np.linalg.norm(points / SAMPLE_SPACING_MM - cells, axis=1))
    chosen = central_first[np.unique(cells[central_first], axis=0, return_index=True)[1]]
    x, y, _ = points[chosen].T
    on_nose = (np.abs(x) < NOSE_HALF_WIDTH_MM) & (y > NOSE_LEVELS_MM[0]) & (y < NOSE_LEVELS_MM[1])
    return points[chosen], normals[chosen], on_nose


@compiled
def _hidden(x: Array, y: Array, z: Array, reach: float) -> Array:
    """Which points lie behind another or just beside its edge, as the far cheek does by the nose."""
    hidden = np.empty(len(z), np.bool_)
    for i in range(len(z)):
        covers = 0
        for j in range(len(z)):
            covers += ((x[j] - x[i]) ** 2 + (y[j] - y[i]) ** 2 < reach * reach) & (z[j] < z[i] - OCCLUDING_STEP_MM)
        hidden[i] = covers > 0
    return hidden


@compiled
def _median_depths(depth: Array, pixels: Array, stride: int) -> Array:
    """The median of the valid ones among 3x3 depths about each pixel; 0 if fewer than half are."""
    medians = np.zeros(len(pixels))
    ordered = np.empty(9)
    for i in range(len(pixels)):
        column, row = int(np.floor(pixels[i, 0] + 0.5)), int(np.floor(pixels[i, 1] + 0.5))
        count = 0
        for v in range(row - stride, row + stride + 1, stride):
            for u in range(column - stride, column + stride + 1, stride):
                if 0 <= v < depth.shape[0] and 0 <= u < depth.shape[1] and depth[v, u] > 0:
                    value = float(depth[v, u])
                    for slot in range(count):
                        ordered[slot], value = min(ordered[slot], value), max(ordered[slot], value)
                    ordered[count] = value
                    count += 1
        if count >= 5:
            medians[i] = (ordered[count // 2 - 1] + ordered[count // 2] + ordered[count // 2 + 1]) / 3
    return medians
