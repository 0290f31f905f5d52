"""How plain a face is. Any two are alike if both are near the average face, or both are smooth, as in infrared."""

import cv2
import numpy as np

from core.frame import Array

GRAIN_SIGMA_PX = 1.2
TYPICALITY_RANGE, GRAIN_RANGE = 0.25, 0.2  # each becomes a condition of about unit size


def column_sums(levels: Array, average: Array) -> Array:
    """The five sums (5, columns) that `plainness` needs, so that it can be had for any window of columns."""
    levels, average = levels.astype(np.float32), average * (levels != 0)
    detail = levels - cv2.GaussianBlur(levels, (0, 0), GRAIN_SIGMA_PX)
    sums: Array = np.sum([levels * average, levels**2, average**2, np.abs(detail), np.abs(levels)], axis=1)
    return sums


def plainness(probe_sums: Array, members_sums: Array) -> tuple[Array, Array]:
    """For each member and the probe: the lesser correlation with the average, and the greater share of fine detail."""
    products, squares, average_squares, detail, contrast = np.sum([probe_sums, *members_sums], axis=2).T
    typicality, grain = products / np.sqrt(squares * average_squares + 1), detail / (contrast + 1)
    return np.minimum(typicality[0], typicality[1:]) / TYPICALITY_RANGE, np.maximum(grain[0], grain[1:]) / GRAIN_RANGE
