"""Depth filtering that respects holes and edges (section 2.1 of the rendering paper)."""

import numpy as np

from core.frame import Array
from core.jit import compiled

GAUSSIAN_SIGMA_MM = 2.0
EDGE_STEP_MM = 25.0  # a larger step between neighbours is one surface in front of another
MIN_VALID_NEIGHBOURS = 5  # of the nine in a median's window; fewer leave a hole open


def clean_depth(depth_mm: Array, *, px_per_mm: float, sigma_mm: float = GAUSSIAN_SIGMA_MM) -> Array:
    """A 3x3 median, then a Gaussian, both over valid pixels only. Pinholes close; larger holes stay holes."""
    sigma_px = max(sigma_mm * px_per_mm, 0.6)
    reach = int(np.ceil(2 * sigma_px))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma_px) ** 2).astype(np.float32)
    median = _median_of_valid(np.ascontiguousarray(depth_mm, np.float32))
    return _blur_rows_and_transpose(_blur_rows_and_transpose(median, weights), weights)


@compiled
def _median_of_valid(depth: Array) -> Array:
    rows, columns = depth.shape
    result = np.zeros((rows, columns), np.float32)
    ordered = np.empty(9, np.float32)
    for y in range(rows):
        for x in range(columns):
            count = 0
            for v in range(max(y - 1, 0), min(y + 2, rows)):
                for u in range(max(x - 1, 0), min(x + 2, columns)):
                    value = depth[v, u]
                    if value > 0:
                        # Insertion by min and max has no branch for noise to mispredict.
                        for slot in range(count):
                            ordered[slot], value = min(ordered[slot], value), max(ordered[slot], value)
                        ordered[count] = value
                        count += 1
            if count >= MIN_VALID_NEIGHBOURS or (depth[y, x] > 0 and count >= 3):
                result[y, x] = ordered[count // 2]
    return result


@compiled
def _blur_rows_and_transpose(depth: Array, weights: Array) -> Array:
    rows, columns = depth.shape
    reach = len(weights) // 2
    result = np.zeros((columns, rows), np.float32)
    for y in range(rows):
        for x in range(columns):
            centre = depth[y, x]
            if centre > 0:
                total = weight = 0.0
                for u in range(max(x - reach, 0), min(x + reach + 1, columns)):
                    if depth[y, u] > 0 and abs(depth[y, u] - centre) < EDGE_STEP_MM:
                        total += weights[u - x + reach] * depth[y, u]
                        weight += weights[u - x + reach]
                result[x, y] = total / weight
    return result
