"""Poor pictures made from good ones. Strangers look most alike when enrolment and probe are spoilt in the same way."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from core.frame import Array
from core.head.face import Face
from core.head.model import mean_head

# These reach past what the quality check lets through.
BLUR_SIGMAS_MM = (2.0, 7.0)
DARK_LEVELS = (8.0, 25.0)
MASK_TOP_MM = -12.0
MASK_COLOURS = ((170, 200, 220), (235, 235, 235), (30, 30, 35))


def _blurred(face: Face, rng: np.random.Generator) -> Array:
    return cv2.GaussianBlur(face.frame.colour, (0, 0), rng.uniform(*BLUR_SIGMAS_MM) * face.px_per_mm)


def _dark(face: Face, rng: np.random.Generator) -> Array:
    colour, lens = face.frame.colour, face.frame.intrinsics
    gain = rng.uniform(*DARK_LEVELS) / max(colour[face.box_px.within(lens.width, lens.height).slices].mean(), 1)
    noisy: Array = gain * colour + rng.normal(0, max(2, 4 * face.px_per_mm), colour.shape)
    return np.clip(noisy, 0, 255).astype(np.uint8)


def _masked(face: Face, rng: np.random.Generator) -> Array:
    head = mean_head()
    covered_px = face.to_pixels(head.points_mm[head.is_face & (head.points_mm[..., 1] > MASK_TOP_MM)])
    outline = cv2.convexHull(covered_px.astype(np.int32))
    return cv2.fillConvexPoly(face.frame.colour.copy(), outline, MASK_COLOURS[rng.integers(len(MASK_COLOURS))])


DEGRADATIONS: dict[str, Callable[[Face, np.random.Generator], Array]] = {
    "blurred": _blurred,
    "dark": _dark,
    "masked": _masked,
}


def degraded(face: Face, how: str, rng: np.random.Generator) -> Face:
    return replace(face, frame=replace(face.frame, colour=DEGRADATIONS[how](face, rng)))
