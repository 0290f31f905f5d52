"""Distances between features: Eq. 2 of the P²CA paper, and our form of it in strips.

A gallery's features are (people, W, M), and a picture's are (p, M).
"""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.frame import Array

STRIP_COLUMNS = 33
SLACK_STEPS = 2  # how far a strip may stray from the others, sideways and up or down


def sliding_distances(gallery: Array, picture: Array) -> Array:
    """Eq. 2 for every person i and offset j, as (people, W - p + 1)."""
    people, width, eigenvectors = gallery.shape
    offsets = width - len(picture) + 1
    placed = np.zeros((offsets, width, eigenvectors), np.float32)
    for offset in range(offsets):
        placed[offset, offset : offset + len(picture)] = picture
    products = gallery.reshape(people, -1) @ placed.reshape(offsets, -1).T
    distances: Array = _window_energies(gallery, len(picture)) - 2 * products + np.square(picture).sum()
    return distances


def strip_correlations(gallery: Array, pictures: Array, offsets: Array, floor: float) -> Array:
    """Eq. 2 on strips of unit length, where a distance is 2 - 2 x the correlation.

    `pictures` (stretches, shifts, p, M) are one picture stretched and moved vertically. At each offset and shift,
    every strip takes its best placement nearby. An energy of `floor` per column is added to each length, so that a
    strip with nothing in it correlates with nothing.

    Returns the mean correlation at the best shift, as (people, offsets).
    """
    stretches, shifts, width, _ = pictures.shape
    edges = np.linspace(0, width, max(round(width / STRIP_COLUMNS), 1) + 1).astype(int)
    total = np.zeros((len(offsets), shifts, len(gallery)), np.float32)
    for start, stop in pairwise(edges):
        padding = floor * (stop - start)
        strips = pictures[:, :, start:stop].reshape(stretches * shifts, -1)
        strips = strips / np.sqrt(np.square(strips).sum(axis=1, keepdims=True) + padding)
        reach = gallery[:, offsets[0] + start : offsets[-1] + stop]
        energies = _window_energies(reach, stop - start)[:, offsets - offsets[0]].T
        products = np.array([strips @ gallery[:, j + start : j + stop].reshape(len(gallery), -1).T for j in offsets])
        best = products.reshape(len(offsets), stretches, shifts, -1).max(axis=1) / np.sqrt(energies + padding)[:, None]
        total += _best_nearby(_best_nearby(best).swapaxes(0, 1)).swapaxes(0, 1)
    correlations: Array = total.max(axis=1).T / (len(edges) - 1)
    return correlations


def _best_nearby(values: Array) -> Array:
    """A maximum filter along the first axis, where SciPy's is slow."""
    best = values.copy(order="K")
    for step in range(1, SLACK_STEPS + 1):
        np.maximum(best[step:], values[:-step], out=best[step:])
        np.maximum(best[:-step], values[step:], out=best[:-step])
    return best


def _window_energies(gallery: Array, width: int) -> Array:
    columns = np.einsum("iwm,iwm->iw", gallery, gallery)
    energies: Array = sliding_window_view(columns, width, axis=1).sum(axis=2)
    return energies
