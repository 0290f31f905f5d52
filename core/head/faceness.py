"""Whether depth that the mean head was fitted to really is a face.

A shoulder, a ball or the back of a head can agree with the mean head to a few millimetres. They lack a face's relief,
or the free space around it.
"""

from functools import cache

import numpy as np

from core.frame import Array
from core.head.depth import DepthMap
from core.head.icp import AGREEMENT_MM, Alignment, Shape
from core.head.model import EYE_LEVEL_MM, mean_head
from core.head.pose import HeadPose

SAMPLE_SPACING_MM = 8.5
SKULL_WEIGHT = 0.15
FACE_CLEARANCE_MM, HAIR_CLEARANCE_MM = 20.0, 60.0
MIN_RELIEF = 0.3
MIN_RELIEF_SAMPLES = 30
MAX_YAW_DEG, MAX_PITCH_DEG, MAX_ROLL_DEG = 110.0, 60.0, 50.0


def is_upright(pose: HeadPose) -> bool:
    return abs(pose.yaw_deg) < MAX_YAW_DEG and abs(pose.pitch_deg) < MAX_PITCH_DEG and abs(pose.roll_deg) < MAX_ROLL_DEG


def faceness(depth: DepthMap, fit: Alignment) -> float:
    """The log odds that the fit lies on a face.

    The weights are a logistic regression's, rounded, on right and wrong fits to real RGB-D frames.
    """
    pose, shape = fit.pose, mean_shape(SAMPLE_SPACING_MM)
    if not is_upright(pose) or pose.translation_mm[2] < HAIR_CLEARANCE_MM:
        return -np.inf
    points, normals = pose.to_camera(shape.points_mm), shape.normals @ pose.rotation.T
    facing = -np.einsum("ij,ij->i", normals, points) / np.linalg.norm(points, axis=1)
    measured_mm = depth.behind(points)
    error_mm = (measured_mm - points[:, 2]) * facing
    on_face, visible, on_outline = shape.weights > SKULL_WEIGHT, facing > 0.3, (facing > -0.3) & (facing < 0.45)

    skin = on_face & visible & (np.abs(error_mm) < 15) & (measured_mm > 0)
    relief = _relief(points[skin], measured_mm[skin], facing[skin] * np.sqrt(shape.weights[skin]))
    if relief < MIN_RELIEF:
        return -np.inf
    closeness = np.average(1 / (1 + (error_mm / AGREEMENT_MM) ** 2), weights=shape.weights * (on_face & visible))
    skull_filled = _share(((measured_mm > 0) & (error_mm > -45) & (error_mm < 15))[~on_face & visible])
    beside = points + np.where(on_face, FACE_CLEARANCE_MM, HAIR_CLEARANCE_MM)[:, None] * normals
    behind_mm = depth.behind(beside)
    clear = (behind_mm == 0) | (behind_mm > beside[:, 2] + 15)
    face_clear = _share(clear[on_outline & on_face])
    crown_clear = _share(clear[on_outline & ~on_face & (shape.points_mm[:, 1] < EYE_LEVEL_MM)])
    # A profile shows less of the face, so wrong fits favour it.
    return float(
        20 * (fit.agreement + closeness)
        + 12 * (relief + face_clear + crown_clear)
        + 5 * skull_filled
        - 6 * abs(pose.yaw_deg) / 90
        - 56
    )


def _share(flags: Array) -> float:
    return np.count_nonzero(flags) / max(len(flags), 1)


def _relief(expected_mm: Array, measured_mm: Array, weights: Array) -> float:
    """How alike two surfaces are once a quadric is taken from each: 1 if the same, 0 if one is smooth."""
    if len(weights) < MIN_RELIEF_SAMPLES:
        return 0.0
    rays = expected_mm[:, :2] / expected_mm[:, 2:]
    x, y = ((rays - rays.mean(axis=0)) / np.ptp(rays)).T
    smooth = np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y]) * weights[:, None]
    depths = np.column_stack([expected_mm[:, 2], measured_mm]) * weights[:, None]
    expected, measured = (depths - smooth @ np.linalg.lstsq(smooth, depths)[0]).T
    return float(2 * expected @ measured / (expected @ expected + measured @ measured))


@cache
def mean_shape(spacing_mm: float) -> Shape:
    """Even samples of the face, the nose counting most, and sparse ones of the skull, which hair may hide."""
    head = mean_head()
    points, normals, is_face = head.points_mm.reshape(-1, 3), head.normals.reshape(-1, 3), head.is_face.ravel()
    half = np.flatnonzero((points[:, 0] >= spacing_mm / 4) & (points[:, 1] < 86) & (points[:, 2] < 170))
    cells = np.floor(points[half] / np.where(is_face[half], spacing_mm, 2.5 * spacing_mm)[:, None])
    chosen = half[np.unique(np.column_stack([cells, is_face[half]]), axis=0, return_index=True)[1]]
    weights = np.where(is_face[chosen], 1 + 2 * np.exp(-np.square(points[chosen] / 35).sum(axis=1)), SKULL_WEIGHT)
    mirrored = (np.concatenate([half_of, half_of * (-1, 1, 1)]) for half_of in (points[chosen], normals[chosen]))
    return Shape.of(next(mirrored), next(mirrored), np.tile(weights, 2))
