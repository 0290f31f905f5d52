"""Level patches of one size about the labelled heads, as they were taken and as if from other directions."""

from typing import NamedTuple

import cv2
import numpy as np

from core.evaluation.calibrating.degradation import degraded
from core.head.crops import centred_origin, square_crop
from core.head.pose.placement import facing, from_afar
from core.matching.fused.alignment import smooth_depth
from core.views.surface import Surface, bare_head
from core.views.whole.sighting import sightings_of

SIDE_PX, MM_PER_PX = 144, 2.4
MIDDLE_PX = (SIDE_PX - 1) / 2
MASKED_SHARE = 0.08
TILT_CHANGE_DEG, MAX_YAW_GAIN_DEG = 40.0, 35.0  # beyond these, a photograph laid on the mean head tears


class Example(NamedTuple):
    """`patch` (side, side, 2) holds the grey level, and 255 where the person is."""

    patch: np.ndarray
    yaw_deg: float
    tilt_deg: float


def examples_of(labelled, turned_copies, rng):
    face, placement = labelled.face, labelled.placement
    (sighting,) = sightings_of([face])
    person, box = np.zeros(face.frame.colour.shape[:2], np.uint8), face.head_box_px
    person[box.slices] = cv2.resize(255 * sighting.person.astype(np.uint8), (box.width, box.height))
    step = placement.px_per_mm * MM_PER_PX

    def example():
        colour = (degraded(face, "masked", rng) if rng.random() < MASKED_SHARE else face).frame.colour
        picture = np.dstack([cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY), person])
        patch = square_crop(picture, step, centred_origin(placement.middle_px, step, SIDE_PX), SIDE_PX)
        return Example(patch, placement.yaw_deg, placement.tilt_deg)

    yield example()
    points_mm = _laid_on_mean_head(placement)
    for _ in range(turned_copies):
        # Only further away from the front: the other way would bring hidden skin into sight.
        gain_deg = rng.uniform(-5, np.clip(100 - abs(placement.yaw_deg), 0, MAX_YAW_GAIN_DEG))
        yaw_deg = placement.yaw_deg + np.sign(placement.yaw_deg) * gain_deg
        tilt_deg = np.clip(placement.tilt_deg + TILT_CHANGE_DEG * rng.uniform(-1, 1), -45, 45)
        turned_mm = points_mm @ facing(placement.yaw_deg, placement.tilt_deg) @ facing(yaw_deg, tilt_deg).T
        surface = Surface(
            points_mm, example().patch[..., [0, 1, 1]].copy(), np.ones(points_mm.shape[:2], bool), 1e6, True
        )
        drawn = surface.draw(turned_mm / MM_PER_PX + (MIDDLE_PX, MIDDLE_PX, 1000), SIDE_PX, SIDE_PX)[0]
        yield Example(drawn[..., :2], yaw_deg, tilt_deg)


def _laid_on_mean_head(placement):
    """Every other pixel of a patch, as a point in space."""
    side, cell_mm = SIDE_PX // 2, 2 * MM_PER_PX
    seen_mm = from_afar(bare_head().points_mm, placement.yaw_deg, placement.tilt_deg)
    depth_mm = smooth_depth(seen_mm[..., :2] / cell_mm + (side - 1) / 2, seen_mm[..., 2], side)
    places_mm = (np.arange(side) - (side - 1) / 2) * cell_mm
    return np.dstack([*np.meshgrid(places_mm, places_mm), depth_mm]).astype(np.float32)
