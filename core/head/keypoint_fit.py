"""The pose of the mean head from the colour detector's five keypoints.

YuNet does not report where the keypoints project. It sets the nose low and, towards profile, draws the hidden eye and
mouth corner out from behind the visible ones. `scripts/fit_keypoint_habits.py` measures those habits by yaw; the fit
expects them, so the pose stays right where the keypoints are not. Positions are complex numbers, x + iy.
"""

import json
from functools import cache

import numpy as np

from core.frame import Array, Intrinsics
from core.head.crops import as_complex, as_points
from core.head.model import KEYPOINTS_MM
from core.head.pose import HeadPose, line_of_sight, turn
from core.head.yunet import MIRRORED_ORDER
from resources import RESOURCES

HABITS_FILE = RESOURCES / "calibration" / "keypoints.json"

YAWS_DEG = np.arange(-94.0, 95.0, 2.0)
TILTS_DEG = np.arange(-36.0, 37.0, 4.0)  # about the camera's x axis, which unlike pitch is no roll in profile
TILT_SPREAD_DEG = 12.0
KEYPOINT_ERROR_MM = 2.0

_MIDDLE_MM = KEYPOINTS_MM.mean(axis=0)


def projected_keypoints(yaw_deg: Array | float, tilt_deg: Array | float = 0.0) -> Array:
    """The mean head's keypoints (..., 5) about their middle, in millimetres, as seen from afar."""
    yaw, tilt = np.radians(yaw_deg)[..., None], np.radians(tilt_deg)[..., None]
    x, y, z = (KEYPOINTS_MM - _MIDDLE_MM).T
    across, away = x * np.cos(yaw) - z * np.sin(yaw), x * np.sin(yaw) + z * np.cos(yaw)
    points: Array = across + 1j * (y * np.cos(tilt) + away * np.sin(tilt))
    return points


def reported_keypoints(yaw_deg: Array | float, tilt_deg: Array | float = 0.0) -> Array:
    """As `projected_keypoints`, but where YuNet would put them."""
    yaws_deg, offsets_mm = _habits()
    habit = np.stack([np.interp(yaw_deg, yaws_deg, offsets) for offsets in offsets_mm.T], axis=-1)
    points: Array = projected_keypoints(yaw_deg, tilt_deg) + habit
    return points


def pose_from_keypoints(keypoints_px: Array, lens: Intrinsics) -> HeadPose:
    """The mean over a grid of poses, each weighted by how well it explains the keypoints: no start, no local minimum."""
    seen = as_complex(keypoints_px)
    shape = seen - seen.mean()
    middles, shapes, sizes = _candidates()
    mm_per_px = shapes @ shape.conj() / np.vdot(shape, shape).real
    misfit = sizes - np.square(np.abs(mm_per_px)) * np.vdot(shape, shape).real
    cost = misfit / KEYPOINT_ERROR_MM**2 + (TILTS_DEG / TILT_SPREAD_DEG) ** 2
    weights = np.exp((cost.min() - cost) / 2)
    weights /= weights.sum()
    px_per_mm = 1 / (weights * mm_per_px).sum()
    middle_px = as_points(seen.mean() - px_per_mm * (weights * middles).sum())
    middle_mm = lens.deproject(middle_px, lens.fy / abs(px_per_mm))
    lean = turn(0, 0, np.angle(px_per_mm, deg=True))
    apparent = lean @ turn(0, weights.sum(axis=0) @ TILTS_DEG) @ turn(weights.sum(axis=1) @ YAWS_DEG)
    rotation = line_of_sight(middle_mm) @ apparent
    return HeadPose(rotation, middle_mm - rotation @ _MIDDLE_MM)


@cache
def _habits() -> tuple[Array, Array]:
    table = json.loads(HABITS_FILE.read_text(encoding="utf-8"))
    yaws_deg, offsets_mm = np.array(table["yaws_deg"]), as_complex(np.array(table["offsets_mm"]))
    other_side = -offsets_mm[:0:-1, MIRRORED_ORDER].conj()
    return np.concatenate([-yaws_deg[:0:-1], yaws_deg]), np.concatenate([other_side, offsets_mm])


@cache
def _candidates() -> tuple[Array, Array, Array]:
    points = reported_keypoints(YAWS_DEG[:, None], TILTS_DEG[None, :])
    middles = points.mean(axis=-1)
    shapes = points - middles[..., None]
    return middles, shapes, np.square(np.abs(shapes)).sum(axis=-1)
