"""Upright, evenly scaled crops of a face for the networks to look at."""

import cv2
import numpy as np

from core.frame import Array, Box

HIGHLIGHT_QUANTILE = 0.95
WELL_LIT_HIGHLIGHT = 150.0
MAX_GAIN = 12.0


def as_complex(points: Array) -> Array:
    """Points (..., 2) as x + iy, in which a turn with a change of scale is one multiplication."""
    numbers: Array = points[..., 0] + 1j * points[..., 1]
    return numbers


def as_points(numbers: Array) -> Array:
    return np.array(numbers, complex)[..., None].view(float)


def square_crop(colour: Array, step: complex, origin: complex, side_px: int) -> Array:
    """The picture at origin + step * (x + iy) for each pixel of the crop, without aliasing; black beyond its edges."""
    colour, factor, corner = _reduced(colour, abs(step), origin + step * side_px * np.array([0, 1, 1j, 1 + 1j]))
    step, origin = step / factor, (origin - corner) / factor
    matrix = np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]])
    return cv2.warpAffine(colour, matrix, (side_px, side_px), flags=_interpolation(abs(step)) | cv2.WARP_INVERSE_MAP)


def centred_origin(centre: complex, step: complex, side_px: int) -> complex:
    """The origin of the `square_crop` that has `centre` at its middle."""
    return centre - step * (1 + 1j) * (side_px - 1) / 2


def warped_crop(colour: Array, places_px: Array, step_px: float, side_px: int) -> Array:
    """As `square_crop`, for a coarse grid of places that covers the crop. Its pixels lie about `step_px` apart."""
    colour, factor, corner = _reduced(colour, step_px, places_px.ravel())
    places = cv2.resize(as_points((places_px - corner) / factor).astype(np.float32), (side_px, side_px))
    return cv2.remap(colour, places, None, _interpolation(step_px / factor))


def _reduced(colour: Array, step_px: float, bounds_px: Array) -> tuple[Array, int, complex]:
    """The part that holds the bounds, shrunk by a whole factor; that factor; and where its first pixel lies."""
    if (factor := int(step_px + 0.4)) > 1:
        reach = as_points(bounds_px[:, None] + 2 * step_px * np.array([-1 - 1j, 1 + 1j])).reshape(-1, 2)
        box = Box.around(reach).within(colour.shape[1], colour.shape[0])
        if (columns := box.width // factor) and (rows := box.height // factor):
            region = colour[box.top : box.top + rows * factor, box.left : box.left + columns * factor]
            corner = complex(box.left, box.top) + (1 + 1j) * (factor - 1) / 2
            return cv2.resize(region, (columns, rows), interpolation=cv2.INTER_AREA), factor, corner
    return colour, 1, 0


def _interpolation(step_px: float) -> int:
    return cv2.INTER_CUBIC if step_px < 0.8 else cv2.INTER_LINEAR


def brightened(colour: Array) -> Array:
    """A dark picture with its highlights raised to those of a well-lit one. Others are left as they are."""
    sample = colour[::4, ::4, 1].ravel()
    rank = int(HIGHLIGHT_QUANTILE * len(sample))
    gain = min(WELL_LIT_HIGHLIGHT / max(float(np.partition(sample, rank)[rank]), 1.0), MAX_GAIN)
    return cv2.convertScaleAbs(colour, alpha=gain) if gain > 1 else colour
