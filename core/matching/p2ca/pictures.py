"""Textures and test pictures as the method compares them: grey levels about 0, which also stands for unseen skin."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Array
from core.head.face import Face
from core.matching.p2ca.parameters import P2caParameters
from core.views.cylinder import (
    AZIMUTHS_DEG,
    COLUMNS,
    COLUMNS_PER_DEG,
    HEIGHTS_MM,
    PICTURE_COLUMNS,
    Sampled,
    blend_weights,
    flat_picture,
    unwrap,
)
from core.views.surface import smoothed_within

FRONTAL_OFFSET = (COLUMNS - PICTURE_COLUMNS) // 2
FULL_SCALE = 127  # textures are stored as int8
GRAZING, CLEAR = 0.05, 0.3  # clarities between which skin fades in
SHADING_SIGMA_PX = 4.0
CONTRAST_SIGMA_PX = 5.0
DARK_LEVEL = 10.0  # keeps the logarithm from magnifying the noise in shadows
NOISE_CONTRAST = 0.01

# A smile or a word moves the mouth and the cheeks, so they count for less.
_STEADINESS = 1 - 0.5 * np.exp(-0.5 * (((HEIGHTS_MM[:, None] - 45) / 25) ** 2 + (AZIMUTHS_DEG / 28) ** 2))


class Texture(NamedTuple):
    """`clarity` says for each column how squarely the best of the captures saw it, from 0 to 1."""

    levels: Array
    clarity: Array


class Picture(NamedTuple):
    """A 122x100 test picture of a head fitted at `yaw_deg`. If unwrapped, it was cut from the cylinder at `offset`."""

    levels: Array
    offset: int
    yaw_deg: float


def offset_at(yaw_deg: float) -> int:
    """The first of the texture's columns that a picture at this yaw shows."""
    return int(np.clip(round(FRONTAL_OFFSET - yaw_deg * COLUMNS_PER_DEG), 0, 2 * FRONTAL_OFFSET))


def picture_of(face: Face, parameters: P2caParameters) -> Picture:
    if not parameters.unwrapped:
        return Picture(_normalised(flat_picture(face), parameters), FRONTAL_OFFSET, face.pose.yaw_deg)
    view = unwrap(face)
    offset = offset_at(view.yaw_deg)
    return Picture(_on_cylinder(view, parameters)[:, offset : offset + PICTURE_COLUMNS], offset, view.yaw_deg)


def texture_of(captures: Sequence[Face], parameters: P2caParameters) -> Texture:
    """Stitch a person's texture. Each view is normalised first, so that the seams do not show as edges."""
    views = [unwrap(capture) for capture in captures]
    blend = (blend_weights(views) * [_on_cylinder(view, parameters) for view in views]).sum(axis=0)
    return Texture(np.rint(blend).astype(np.int8), np.max([view.clarity for view in views], axis=0).mean(axis=0))


def _on_cylinder(view: Sampled, parameters: P2caParameters) -> Array:
    levels = _normalised(view, parameters)
    return (levels * _STEADINESS).astype(np.float32) if parameters.local_contrast else levels


def _normalised(view: Sampled, parameters: P2caParameters) -> Array:
    grey = cv2.cvtColor(view.colour, cv2.COLOR_RGB2GRAY).astype(np.float32)
    weight = np.clip((view.clarity - GRAZING) / (CLEAR - GRAZING), 0, 1)
    levels: Array = _local_contrast(grey, weight) if parameters.local_contrast else grey / 127.5 - 1
    return (FULL_SCALE * weight * levels).astype(np.float32)


def as_grey(levels: Array) -> Array:
    """Levels as an 8-bit picture, for display."""
    grey: Array = np.rint(levels + np.float32(FULL_SCALE)).astype(np.uint8)
    return grey


def _local_contrast(grey: Array, weight: Array) -> Array:
    """Detail over local contrast, from -1 to 1, which leaves out the light's level and slope."""
    log_grey = np.log(grey + DARK_LEVEL)
    detail = log_grey - smoothed_within(log_grey, weight, sigma_px=SHADING_SIGMA_PX)
    variance = smoothed_within(detail**2, weight, sigma_px=CONTRAST_SIGMA_PX)
    levels: Array = np.tanh(detail / (1.5 * np.sqrt(variance + NOISE_CONTRAST**2)))
    return levels
