"""The covariance descriptor of each patch, and its geodesic distance (section 2.5.1 of the rendering paper)."""

import cv2
import numpy as np

from core.frame import Array
from core.views.alignment import PATCH_SIZE_PX, PATCH_STEP_PX

FEATURES = 8


def pixel_features(grey: Array) -> Array:
    """Eq. 4 at each pixel, by central differences: (rows, columns, 8)."""
    padded = cv2.copyMakeBorder(grey.astype(np.float32), 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    left, right, above, below = padded[1:-1, :-2], padded[1:-1, 2:], padded[:-2, 1:-1], padded[2:, 1:-1]
    twice = 2 * padded[1:-1, 1:-1]
    across, down = np.abs(right - left) / 2, np.abs(below - above) / 2
    y, x = np.indices(grey.shape, np.float32)
    bends = np.abs(left + right - twice), np.abs(above + below - twice)
    return np.stack([x, y, across, down, np.sqrt(across**2 + down**2), *bends, np.arctan2(across, down)], axis=-1)


def patch_covariances(grey: Array, *, ridge: float) -> Array:
    """Eq. 5 for each patch, row by row: (patches, 8, 8). `ridge` on the diagonal keeps a flat patch invertible."""
    cells, count = len(grey) // PATCH_STEP_PX, PATCH_SIZE_PX**2
    features = np.dstack([pixel_features(grey), np.ones(grey.shape)])  # the products with the ones are plain sums
    by_cell = features.reshape(cells, PATCH_STEP_PX, cells, -1).swapaxes(1, 2).reshape(cells, cells, -1, FEATURES + 1)
    # Patches overlap, so products are summed once over cells of one step. A patch is two cells by two.
    sums = by_cell.swapaxes(2, 3) @ by_cell
    sums = sums[1:] + sums[:-1]
    sums = (sums[:, 1:] + sums[:, :-1]).reshape(-1, FEATURES + 1, FEATURES + 1)
    scatter = sums[:, :-1, :-1] - sums[:, :-1, -1:] * sums[:, -1:, :-1] / count
    covariances: Array = scatter / (count - 1) + ridge * np.eye(FEATURES)
    return covariances


def whiteners(covariances: Array) -> Array:
    """W with W C Wᵀ = I: the part of the distance that depends on one side alone."""
    inverse_roots: Array = np.linalg.inv(np.linalg.cholesky(covariances))
    return inverse_roots


def geodesic(whitener: Array, covariance: Array) -> Array:
    """The length of the shortest path on the manifold: √Σ ln²λ over the two matrices' generalised eigenvalues."""
    eigenvalues = np.linalg.eigvalsh(whitener @ covariance @ np.swapaxes(whitener, -1, -2))
    distances: Array = np.sqrt(np.square(np.log(eigenvalues)).sum(axis=-1))
    return distances


def logarithms(covariances: Array) -> Array:
    """Matrix logarithms as vectors (..., 36), whose Euclidean distance is the log-Euclidean one."""
    values, vectors = np.linalg.eigh(covariances)
    matrices = vectors * np.log(values)[..., None, :] @ np.swapaxes(vectors, -1, -2)
    rows, columns = np.triu_indices(FEATURES)
    flat: Array = matrices[..., rows, columns] * np.where(rows == columns, 1, np.sqrt(2))
    return flat.astype(np.float32)
