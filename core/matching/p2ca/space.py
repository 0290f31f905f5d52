"""The face space (section 2.1 of the P²CA paper)."""

from functools import cached_property

import numpy as np

from core.frame import Array
from core.views.cylinder import COLUMNS, ROWS


class FaceSpace:
    """The leading eigenvectors of the textures' covariance matrix, kept as running sums.

    Textures hold small integers, so the sums are exact: taking a person out leaves, bit for bit, the space that never
    knew them.
    """

    def __init__(self, eigenvectors: int) -> None:
        self._eigenvectors = eigenvectors
        self._count = 0
        self._total = np.zeros((ROWS, COLUMNS))
        self._scatter = np.zeros((ROWS, ROWS))

    def add(self, texture: Array) -> None:
        self._accumulate(texture, 1)

    def remove(self, texture: Array) -> None:
        self._accumulate(texture, -1)

    def _accumulate(self, texture: Array, sign: int) -> None:
        values = texture.astype(np.float64)
        self._count += sign
        self._total += sign * values
        self._scatter += sign * (values @ values.T)
        vars(self).pop("vectors", None)

    @property
    def average(self) -> Array:
        return self._total / max(self._count, 1)

    @cached_property
    def vectors(self) -> Array:
        """The eigenvectors (rows, M), by falling eigenvalue.

        The average counts as one more texture. Otherwise one person alone would have no covariance, and no space.
        """
        scatter = self._scatter - (self._count - 1) * self.average @ self.average.T
        return np.linalg.eigh(scatter)[1][:, : -self._eigenvectors - 1 : -1].astype(np.float32)

    def project(self, pictures: Array) -> Array:
        """Eq. 1: pictures or textures (..., rows, width) to features (..., width, M)."""
        features: Array = np.swapaxes(pictures, -1, -2).astype(np.float32) @ self.vectors
        return features
