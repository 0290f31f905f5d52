"""The pose of the mean head from the colour detector's five keypoints."""

from functools import cache

import numpy as np

from core.frame import Array, Intrinsics
from core.head.model import KEYPOINTS_MM
from core.head.pose import SKULL_CENTRE_MM, HeadPose, line_of_sight, turn

YAWS_DEG = np.arange(-96.0, 97.0, 2.0)
TILTS_DEG = np.arange(-40.0, 41.0, 4.0)
TILT_SPREAD_DEG = 12.0
KEYPOINT_ERROR_MM = 3.0


@cache
def _projections() -> Array:
    yaw, tilt = np.radians(YAWS_DEG)[:, None, None], np.radians(TILTS_DEG)[None, :, None]
    x, y, z = (KEYPOINTS_MM - SKULL_CENTRE_MM).T
    across, away = x * np.cos(yaw) - z * np.sin(yaw), x * np.sin(yaw) + z * np.cos(yaw)
    points: Array = across + 1j * (y * np.cos(tilt) + away * np.sin(tilt))
    return points


def pose_from_keypoints(keypoints_px: Array, lens: Intrinsics) -> HeadPose:
    seen = keypoints_px @ (1, 1j)
    expected = _projections()
    centred = expected - expected.mean(axis=-1, keepdims=True)
    shape = seen - seen.mean()
    mm_per_px = centred @ shape.conj() / np.vdot(shape, shape).real
    cost = np.square(np.abs(centred - mm_per_px[..., None] * shape)).sum(axis=-1) / KEYPOINT_ERROR_MM**2
    cost += (TILTS_DEG / TILT_SPREAD_DEG) ** 2
    weights = np.exp((cost.min() - cost) / 2)
    weights /= weights.sum()
    yaw_deg, tilt_deg = weights.sum(axis=1) @ YAWS_DEG, weights.sum(axis=0) @ TILTS_DEG
    px_per_mm = 1 / (weights * mm_per_px).sum()
    centre = seen.mean() - px_per_mm * (weights * expected.mean(axis=-1)).sum()
    centre_mm = lens.deproject(np.array([centre.real, centre.imag]), lens.fy / abs(px_per_mm) + 70)
    rotation = line_of_sight(centre_mm) @ turn(0, 0, np.angle(px_per_mm, deg=True)) @ turn(0, tilt_deg) @ turn(yaw_deg)
    pose = HeadPose(rotation, centre_mm - rotation @ SKULL_CENTRE_MM)
    miss = lens.deproject(keypoints_px.mean(axis=0), pose.to_camera(KEYPOINTS_MM)[:, 2].mean())
    return HeadPose(rotation, pose.translation_mm + miss - pose.to_camera(KEYPOINTS_MM).mean(axis=0))
