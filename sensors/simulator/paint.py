"""Soft-edged masks and noise, for painting textures."""

import cv2
import numpy as np

from core.frame import Array

Colour = Array | tuple[float, float, float]


def bump(*offsets: Array) -> Array:
    """A Gaussian of offsets that are already divided by its widths."""
    return np.exp(-np.minimum(sum(offset * offset for offset in offsets), 30))


def tint(picture: Array, colour: Colour, opacity: Array) -> None:
    picture += (np.asarray(colour, np.float32) - picture) * opacity[..., None].astype(np.float32)


def grain(rng: np.random.Generator, shape: tuple[int, ...], down_px: float = 1.0, across_px: float = 1.0) -> Array:
    """Noise of unit variance whose blobs have about this size."""
    coarse = rng.standard_normal((int(shape[0] / down_px) + 2, int(shape[1] / across_px) + 2), np.float32)
    noise = cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)
    unit: Array = noise / noise.std()
    return unit
