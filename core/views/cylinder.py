"""Faces unwrapped onto the 180° cylinder about the head's vertical axis (section 2.1 of the P²CA paper).

Columns run from the ear at -x to the ear at +x, so a head turned to a positive yaw shows the low columns.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Array
from core.head.face import Face
from core.head.geometry import SKULL_CENTRE_MM, line_of_sight, turn
from core.head.model import mean_head

ROWS, COLUMNS = 122, 220
TOP_MM, BOTTOM_MM = -85.0, 85.0
HEIGHTS_MM = np.linspace(TOP_MM, BOTTOM_MM, ROWS)
AZIMUTHS_DEG = np.linspace(-90, 90, COLUMNS)
ROWS_PER_MM = (ROWS - 1) / (BOTTOM_MM - TOP_MM)
COLUMNS_PER_DEG = (COLUMNS - 1) / 180
OVERSAMPLING = 1.2  # of the frame, which is first shrunk so that fine detail does not alias

PICTURE_COLUMNS = 100
PICTURE_COLUMN_MM = 1.15  # as wide as a texture's column is at the eyes
PICTURE_AXIS_MM = 55.0  # behind the nose tip: centred there, the picture holds the face in every pose
PICTURE_PLANE_MM = 25.0  # from that axis to the skin

MAX_RELIEF_MM = 30.0  # depth further than this from the mean head is a collar, a hand or noise
RELIEF_SIGMA_PX = 2.0
BLEND_SIGMA_DEG = 25.0
MAX_PHOTOGRAPH_YAW_DEG = 70.0  # measured: a profile then agrees best with the same person's other views
FACE_PIVOT_MM = np.array([0.0, 0.0, 40.0])  # between the eyes and the mouth, which so stay in place


class Sampled(NamedTuple):
    """What one face shows. `clarity` is 1 where the skin faces the lens and 0 where it is hidden."""

    colour: Array
    clarity: Array
    yaw_deg: float


def unwrap(face: Face) -> Sampled:
    """Sample the face on the cylinder: on its measured surface where there is depth, else on the mean head."""
    head_mm = _points_mm(_mean_radius_mm() + _relief_mm(face))
    posed = face if face.fitted_to_depth else _short_of_profile(face)
    colour, in_frame = _sample(posed, head_mm)
    return Sampled(colour, in_frame * _clarity(head_mm, _towards_lens(posed)), face.pose.yaw_deg)


def flat_picture(face: Face) -> Sampled:
    """The paper's 122x100 test picture: the face as the lens sees it, upright and at the texture's scale."""
    x, z = _towards_lens(face)
    across_mm = (np.arange(PICTURE_COLUMNS) - (PICTURE_COLUMNS - 1) / 2) * PICTURE_COLUMN_MM
    centre_mm = np.array([0, 0, PICTURE_AXIS_MM]) + PICTURE_PLANE_MM * np.array([x, 0, z])
    plane_mm = centre_mm + across_mm[:, None] * (-z, 0, x) + HEIGHTS_MM[:, None, None] * (0, 1, 0)
    return Sampled(*_sample(face, plane_mm), face.pose.yaw_deg)


def blend_weights(views: Sequence[Sampled]) -> Array:
    """Each view's share (views, rows, columns) of each texel. They add up to 1 wherever any view sees the skin."""
    off_axis_deg = AZIMUTHS_DEG + np.array([view.yaw_deg for view in views])[:, None, None]
    weights = np.array([view.clarity for view in views]) / (1 + (off_axis_deg / BLEND_SIGMA_DEG) ** 4)
    shares: Array = weights / np.maximum(weights.sum(axis=0), 1e-9)
    return shares


def colour_texture(captures: Iterable[Face]) -> Array:
    """A person's texture, stitched from all their captures. Skin that none of them shows is black."""
    views = [unwrap(capture) for capture in captures]
    blend = np.einsum("vrc,vrck->rck", blend_weights(views), np.array([view.colour for view in views]))
    texture: Array = np.rint(blend).astype(np.uint8)
    return texture


def _short_of_profile(face: Face) -> Face:
    """The face with its yaw limited. In full profile, any error in the outline smears background across the lips."""
    pose = face.pose
    excess_deg = pose.yaw_deg - np.clip(pose.yaw_deg, -MAX_PHOTOGRAPH_YAW_DEG, MAX_PHOTOGRAPH_YAW_DEG)
    sight = line_of_sight(pose.skull_centre_mm)
    rotation = sight @ turn(-excess_deg) @ pose.apparent_rotation
    translation_mm = pose.to_camera(FACE_PIVOT_MM) - pose.scale * rotation @ FACE_PIVOT_MM
    return replace(face, pose=replace(pose, rotation=rotation, translation_mm=translation_mm))


def _sample(face: Face, head_mm: Array) -> tuple[Array, Array]:
    """The colour that the lens saw at these points, and 1 for those that lie inside the frame."""
    head = (
        replace(face.frame, depth_mm=None).cropped(face.head_box_px).shrunk(OVERSAMPLING * ROWS_PER_MM / face.px_per_mm)
    )
    pixels = head.intrinsics.project(face.pose.to_camera(head_mm)).astype(np.float32)
    colour = cv2.remap(head.colour, pixels, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    in_frame = cv2.inRange(pixels, (-1, -1), (head.intrinsics.width, head.intrinsics.height))
    return colour, (in_frame > 0).astype(np.float32)


def _towards_lens(face: Face) -> Array:
    """The level unit vector (x, z) from the head's axis to the lens."""
    sight = (face.pose.to_head(np.zeros(3)) - SKULL_CENTRE_MM)[::2]
    unit: Array = sight / np.linalg.norm(sight)
    return unit


def _points_mm(radius_mm: Array) -> Array:
    azimuth = np.radians(AZIMUTHS_DEG)
    y = np.broadcast_to(HEIGHTS_MM[:, None], radius_mm.shape)
    return np.stack([radius_mm * np.sin(azimuth), y, SKULL_CENTRE_MM[2] - radius_mm * np.cos(azimuth)], axis=-1)


@cache
def _mean_radius_mm() -> Array:
    head = mean_head()
    elevation = np.radians(head.elevations_deg)
    columns = []
    for radius_mm in head.radius_mm(AZIMUTHS_DEG[:, None], head.elevations_deg):
        heights_mm = np.maximum.accumulate(SKULL_CENTRE_MM[1] + radius_mm * np.sin(elevation))
        columns.append(np.interp(HEIGHTS_MM, heights_mm, radius_mm * np.cos(elevation)))
    return np.array(columns).T


def _relief_mm(face: Face) -> Array:
    """How far the measured skin stands out from the mean head, fading to 0 where nothing was measured."""
    head = face.clean_head
    if head.depth_mm is None:
        return np.zeros((ROWS, COLUMNS))
    x, y, z = face.pose.to_head(head.intrinsics.point_cloud(head.depth_mm)[head.depth_mm > 0]).T
    forward = SKULL_CENTRE_MM[2] - z
    row = np.rint((y - TOP_MM) * ROWS_PER_MM).astype(int)
    column = np.rint((np.arctan2(x, forward) / np.pi + 0.5) * (COLUMNS - 1)).astype(int)
    on_cylinder = (row >= 0) & (row < ROWS) & (column >= 0) & (column < COLUMNS)
    texel = (row * COLUMNS + column)[on_cylinder]
    relief_mm = np.hypot(x, forward)[on_cylinder] - _mean_radius_mm().ravel()[texel]
    skin = np.abs(relief_mm) < MAX_RELIEF_MM
    sigma_px = RELIEF_SIGMA_PX * max(1.0, ROWS_PER_MM / face.px_per_mm)
    total, count = (
        cv2.GaussianBlur(np.bincount(texel, weights, ROWS * COLUMNS).reshape(ROWS, COLUMNS), (0, 0), sigma_px)
        for weights in (relief_mm * skin, skin.astype(float))
    )
    smooth: Array = total / (count + 0.02 * face.px_per_mm**2)
    return smooth


def _clarity(head_mm: Array, sight: Array) -> Array:
    """How squarely each texel faces the lens. In a row, skin is hidden where nearer skin reaches further sideways."""
    sideways_mm = head_mm[..., 2] * sight[0] - head_mm[..., 0] * sight[1]
    facing = np.searchsorted(AZIMUTHS_DEG, np.degrees(np.arctan2(sight[0], -sight[1])))
    horizon_mm = np.hstack(
        [
            np.minimum.accumulate(sideways_mm[:, :facing][:, ::-1], axis=1)[:, ::-1],
            np.maximum.accumulate(sideways_mm[:, facing:], axis=1),
        ]
    )
    step_mm = np.hypot(*np.moveaxis(np.gradient(head_mm[..., ::2], axis=1), -1, 0))
    clarity: Array = np.clip(np.gradient(horizon_mm, axis=1) / step_mm, 0, 1).astype(np.float32)
    return clarity
