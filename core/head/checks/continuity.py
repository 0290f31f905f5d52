"""A cheap fingerprint of a face, good for telling whether the very next frame still shows the same one."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import cv2
import numpy as np

from core.frame import Array, Box
from core.head.face import Face
from core.head.model import mean_head

GRID_STEP = 2  # of the mean head's grid: samples about 4 mm apart
SAMPLED_PX_PER_MM = 0.3
MIN_FACING = 0.4  # cosine; more oblique skin slides too far for a small error in the pose
SMOOTHING = 5, 5  # samples; without it a camera's noise in dim light is as large as another face
BLACK_LEVEL = 50.0  # added before the logarithm, so that the sensor's noise in shadows counts for little
MIN_SHARED_SAMPLES = 60
SAME_FACE_CHANGE = 0.025  # more than a moving face changes in a thirtieth of a second, less than two faces differ


class FaceGrid(NamedTuple):
    """The places on the mean head that are sampled: a grid that covers the face, and which of them are on it."""

    points_mm: Array
    normals: Array
    is_face: Array


@cache
def face_grid() -> FaceGrid:
    head = mean_head()
    box = Box.around(np.argwhere(head.is_face)[:, ::-1])
    whole = head.points_mm, head.normals, head.is_face
    return FaceGrid(*(values[box.slices][::GRID_STEP, ::GRID_STEP].copy() for values in whole))


@dataclass(frozen=True, eq=False)
class Appearance:
    """Colour at fixed places on the head, so that it stays the same as the head moves.

    `facing` marks the places that are turned to the camera, and `seen` those of them that are inside the frame.
    """

    colour: Array
    facing: Array
    seen: Array

    @classmethod
    def of(cls, face: Face) -> Self:
        points_mm, normals, is_face = face_grid()
        frame, lens = face.frame, face.frame.intrinsics
        facing = is_face & (normals @ face.pose.apparent_rotation[2] < -MIN_FACING)
        pixels = face.to_pixels(points_mm).astype(np.float32)
        x, y = pixels[..., 0], pixels[..., 1]
        seen = facing & (x >= 0) & (y >= 0) & (x <= lens.width - 1) & (y <= lens.height - 1)

        box = face.box_px.within(lens.width, lens.height)
        shrink = max(round(face.px_per_mm / SAMPLED_PX_PER_MM), 1)
        smooth = cv2.blur(frame.colour[box.slices], (shrink | 1, shrink | 1))
        colour = cv2.remap(smooth, x - box.left, y - box.top, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return cls(colour, facing, seen)

    def change_from(self, earlier: "Appearance") -> float:
        """The mean relative difference in colour, after allowing for a slight shift and a change of light."""
        shared = self.seen & earlier.seen
        if shared.sum() < MIN_SHARED_SAMPLES:
            return np.inf
        weights = cv2.merge([shared.astype(np.float32)] * 3)
        totals = cv2.blur(weights, SMOOTHING) + 1e-6
        now, before = (
            np.log(cv2.blur(each.colour * weights, SMOOTHING) / totals + BLACK_LEVEL) for each in (self, earlier)
        )
        slopes = [cv2.Sobel(now + before, -1, *order) for order in ((1, 0), (0, 1))]
        # One row for each term, and a column for each channel of each sample.
        rows = np.concatenate([[now - before, *slopes], _light_terms()]).reshape(7, -1) * weights.ravel()
        difference, harmless = rows[0], rows[1:]
        amounts = np.linalg.solve(harmless @ harmless.T + 1e-6 * np.eye(6), harmless @ difference)
        return float(np.abs(difference - amounts @ harmless).sum() / weights.sum())


@cache
def _light_terms() -> Array:
    """How an even light, and one from each direction, would change the logarithm of each sample's colour."""
    normals = np.moveaxis(face_grid().normals, -1, 0)
    return np.concatenate([np.ones_like(normals[:1]), normals])[..., None].repeat(3, axis=-1).astype(np.float32)
