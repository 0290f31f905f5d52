"""Real and rendered faces, framed as the networks saw faces in training. Positions are complex numbers, x + iy."""

import math
from functools import cache, lru_cache
from inspect import getfile
from pathlib import Path

import cv2
import numpy as np

from core.frame import Array
from core.head.crops import as_complex, as_points, square_crop, warped_crop
from core.head.model import KEYPOINTS_MM
from core.head.pose.placement import MIDDLE_MM, Placement, facing, from_afar
from core.matching.networks.description import SIDE_PX
from core.runtime.cache import cached
from core.views import raster
from core.views.rendering import VIEW_DISTANCE_MM
from core.views.surface import Surface, bare_head, smoothed_within

# Where a detector's five keypoints were moved to, as nearly as a similarity could, whatever the pose.
TRAINING_KEYPOINTS_PX = np.array([38.29 + 51.7j, 73.53 + 51.5j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.2j])
# How far YuNet reports them from where they are, at each yaw: means over London. It sets the nose low, and in profile
# draws the hidden eye out from behind the near one.
REPORTED_OFFSETS_MM = {
    0: (-2.4, 2.4, 9.2j, -4.1, 4.1),
    45: (4.5 + 0.1j, 6.8 - 0.1j, 0.5 + 6.6j, -4.9 - 0.5j, -1.7 + 0.5j),
    90: (5.5 + 0.8j, 17.1 - 0.8j, -1.3 + 2.5j, -4.2 + 0.3j, 3.6 - 0.3j),
}
PROFILE_SHIFT_PX = -3 + 1j  # measured on London: a profile is known best a little further back and lower
# The share of a profile's tilt that is taken out. On FRMDB and RAP3DF, more lost by stretching the face.
LEVELLING = 0.7
POSE_STEP_DEG = 5  # so that the few grids can be kept
GRID_SIDE, GRID_BLUR = 28, 1.5  # a smoother shape forgives a nose that is not the mean one


def keypoint_crop(colour: Array, keypoints_px: Array) -> Array:
    """A crop framed by the detector's five keypoints. It errs otherwise than `levelled_crop`, so each helps."""
    step, origin = _onto_training_keypoints(as_complex(keypoints_px))
    return square_crop(colour, 1 / step, -origin / step, SIDE_PX)


def levelled_crop(colour: Array, placement: Placement, *, kept_yaw: float = 1.0, kept_tilt: float = 1.0) -> Array:
    """The face as a camera nearer its own height would see it, laid on the mean head. It always looks to the right.

    The networks know few profiles from above or below. A `kept_yaw` or `kept_tilt` under 1 also turns any face
    towards the front.
    """
    kept_tilt = min(kept_tilt, 1 - LEVELLING * math.sin(math.radians(placement.yaw_deg)) ** 2)
    wanted_deg = kept_yaw * abs(placement.yaw_deg), kept_tilt * placement.tilt_deg
    head_mm, px_per_mm = _grid_on_mean_head(*(POSE_STEP_DEG * round(each / POSE_STEP_DEG) for each in wanted_deg))
    seen_mm = from_afar(head_mm * (math.copysign(1, placement.yaw_deg), 1, 1), placement.yaw_deg, placement.tilt_deg)
    places_px = placement.middle_px + placement.px_per_mm * as_complex(seen_mm)
    return warped_crop(colour, places_px, abs(placement.px_per_mm) / px_per_mm, SIDE_PX)


def rendered_crop(surface: Surface, yaw_deg: float, tilt_deg: float) -> Array:
    px_per_mm, middle_px = _framing(yaw_deg, tilt_deg)
    seen_mm = from_afar(surface.points_mm, yaw_deg, tilt_deg)
    across, down = px_per_mm.real, px_per_mm.imag
    onto_crop = [[across, -down, 0, middle_px.real], [down, across, 0, middle_px.imag], [0, 0, 1, VIEW_DISTANCE_MM]]
    return surface.draw(cv2.transform(seen_mm, np.array(onto_crop)), SIDE_PX, SIDE_PX)[0]


@cache
def _grid_on_mean_head(yaw_deg: int, tilt_deg: int) -> tuple[Array, float]:
    """The points of the mean head that a crop in this pose shows, and the crop's pixels per millimetre."""
    px_per_mm, middle_px = _framing(yaw_deg, tilt_deg)
    seen_mm, cell_px = from_afar(bare_head().points_mm, yaw_deg, tilt_deg), SIDE_PX / GRID_SIDE
    cells = (as_points(middle_px + px_per_mm * as_complex(seen_mm)) + 0.5) / cell_px - 0.5
    centres_px = (np.arange(GRID_SIDE) + 0.5) * cell_px - 0.5
    grid_mm = as_points((centres_px + 1j * centres_px[:, None] - middle_px) / px_per_mm)
    # Kept between runs, because loading the compiled rasteriser would be a third of a start.
    code = [Path(file) for file in (__file__, getfile(Surface), raster.__file__)]
    inputs: list[Path | str] = [*code, repr((cells.sum(), seen_mm.sum()))]
    drawn = cached(
        f"crop-{yaw_deg}-{tilt_deg}", inputs, lambda: smooth_depth(cells, seen_mm[..., 2], GRID_SIDE).tobytes()
    )
    depth_mm = np.frombuffer(drawn, np.float32).reshape(GRID_SIDE, GRID_SIDE)
    return MIDDLE_MM + np.dstack([grid_mm, depth_mm]) @ facing(yaw_deg, tilt_deg), abs(px_per_mm)


def smooth_depth(cells: Array, depths_mm: Array, side: int) -> Array:
    """The depth of `bare_head` on a grid, given each of its points' column and row. It goes on past the outline."""
    drawn_mm = bare_head().draw(np.dstack([cells, VIEW_DISTANCE_MM + depths_mm]), side, side)[1]
    on_head, depth_mm = drawn_mm > 0, drawn_mm - np.float32(VIEW_DISTANCE_MM)
    outline = on_head > cv2.erode(on_head.astype(np.uint8), np.ones((3, 3)))
    filled_mm = np.where(on_head, depth_mm, smoothed_within(depth_mm, outline, sigma_px=6))
    return cv2.GaussianBlur(filled_mm, (0, 0), GRID_BLUR)


@lru_cache(maxsize=8)  # the rendered poses are asked for again and again
def _framing(yaw_deg: float, tilt_deg: float) -> tuple[complex, complex]:
    """The crop's pixels per millimetre, and where the head's middle falls in it."""
    if yaw_deg < 0:
        px_per_mm, middle_px = _framing(-yaw_deg, tilt_deg)
        return px_per_mm.conjugate(), SIDE_PX - middle_px.conjugate()
    yaws_deg, offsets_mm = list(REPORTED_OFFSETS_MM), zip(*REPORTED_OFFSETS_MM.values(), strict=True)
    reported_mm = as_complex(from_afar(KEYPOINTS_MM, yaw_deg, tilt_deg))
    reported_mm += [np.interp(yaw_deg, yaws_deg, each) for each in offsets_mm]
    px_per_mm, middle_px = _onto_training_keypoints(reported_mm)
    return px_per_mm, middle_px + PROFILE_SHIFT_PX * math.sin(math.radians(yaw_deg))


def _onto_training_keypoints(keypoints: Array) -> tuple[complex, complex]:
    """The step and origin of the nearest similarity, which is crop = step * keypoint + origin."""
    step, origin = np.linalg.lstsq(np.vander(keypoints, 2), TRAINING_KEYPOINTS_PX)[0].tolist()
    return step, origin
