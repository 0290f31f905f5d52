"""The two pictures that the rendering paper compares: the probe's own photograph, and an interpolated gallery view."""

from functools import cache

import cv2
import numpy as np

from core.frame import Array
from core.head.face import Face
from core.head.geometry import turn
from core.views.alignment import ALIGNED, patch_shares
from core.views.rendering import View, nearest_view_yaw_deg, render
from core.views.surface import bare_head, smoothed_within

FACE_DEPTH_MM = 80.0  # behind the nose tip; a frontal capture sees the skin beyond only edge on
JAW_LEVEL_MM, JAW_SLOPE = 45.0, 0.9  # below the mouth, the jaw line cuts the face off sooner
MIN_FACE_SHARE, MAX_HIDDEN_SHARE = 0.1, 0.35  # of a patch; the rest of it may be background
BACKGROUND_MM = 165.0  # from the skull's centre, along the line of sight
PINHOLE_RADIUS_MM = 5.0
ANTIALIAS_SIGMA_MM = 0.8  # a third of an aligned pixel
PROXY_SIGMA_PX = 3.0


def aligned_photograph(face: Face) -> Array:
    """The face at its own yaw, upright and without its background (sections 2.1 and 2.3).

    It is sampled on a smooth stand-in for the head, which takes out tilt and perspective. The face's own depth is worst
    at the outline, and would cost it the nose tip and the lips.
    """
    proxy_mm, foreground = _proxy(nearest_view_yaw_deg(face.pose.yaw_deg))
    points_mm = face.pose.to_camera(ALIGNED.deproject(proxy_mm, turn(face.pose.yaw_deg)))
    head = face.frame.cropped(face.head_box_px)
    pixels = head.intrinsics.project(points_mm).astype(np.float32)
    near = np.ones(head.colour.shape[:2], np.float32)
    if head.depth_mm is not None and face.fitted_to_depth:
        kernel = np.ones((2 * round(PINHOLE_RADIUS_MM * face.px_per_mm) + 1,) * 2, np.uint8)
        near *= np.abs(head.depth_mm - face.pose.skull_centre_mm[2]) < BACKGROUND_MM
        near[:] = cv2.morphologyEx(near, cv2.MORPH_CLOSE, kernel)
        # The outline must be as sharp as a rendered view's, or the covariances along it differ for everybody.
        foreground = cv2.remap(near, pixels, None, cv2.INTER_LINEAR) > 0.5
    colour = smoothed_within(head.colour, near, sigma_px=ANTIALIAS_SIGMA_MM * face.px_per_mm)
    picture: Array = np.rint(cv2.remap(colour, pixels, None, cv2.INTER_LINEAR) * foreground[..., None])
    return picture.astype(np.uint8)


def interpolated(view: View) -> Array:
    """Line 10 of Algorithm 1: the view's colours, with each row's holes filled from the pixels on either side.

    Towards the back of the head the last pixel is repeated, as the capture's edge is not the person's outline.
    """
    height, width = view.seen.shape
    rows, columns = np.arange(height)[:, None], np.arange(width)
    left = np.maximum.accumulate(np.where(view.seen, columns, -1), axis=1)
    right = np.minimum.accumulate(np.where(view.seen, columns, width)[:, ::-1], axis=1)[:, ::-1]
    if view.yaw_deg < 0:
        right = np.where(right == width, left, right)
    elif view.yaw_deg > 0:
        left = np.where(left < 0, right, left)
    inside = (left >= 0) & (right < width)
    share = ((columns - left) / np.maximum(right - left, 1))[..., None]
    before, after = (view.colour[rows, side * inside].astype(np.float32) for side in (left, right))
    colour: Array = np.rint((before + share * (after - before)) * inside[..., None]).astype(np.uint8)
    return colour


@cache
def patches_at(yaw_deg: float) -> Array:
    """Which patches count in a view (section 2.4). They are the same for everybody, and include the profile line."""
    view = render(bare_head(), turn(yaw_deg), ALIGNED)
    _, y, z = np.moveaxis(ALIGNED.deproject(view.depth_mm, turn(yaw_deg)), -1, 0)
    face = view.seen & (z < FACE_DEPTH_MM - JAW_SLOPE * np.maximum(y - JAW_LEVEL_MM, 0))
    return (patch_shares(face) > MIN_FACE_SHARE) & (patch_shares(view.seen & ~face) < MAX_HIDDEN_SHARE)


@cache
def _proxy(yaw_deg: float) -> tuple[Array, Array]:
    """The mean head's depth in a view, smoothed and continued past its outline; and the pixels inside that outline."""
    view = render(bare_head(), turn(yaw_deg), ALIGNED)
    outline_mm = np.quantile(view.depth_mm[view.seen], 0.95)
    weights = np.where(view.seen, 1, 1e-3)
    depth_mm = np.where(view.seen, view.depth_mm, outline_mm).astype(np.float32)
    return smoothed_within(depth_mm, weights, sigma_px=PROXY_SIGMA_PX), view.seen
