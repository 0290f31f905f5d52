"""Taking out of an embedding what a pose or a kind of picture puts into everybody's."""

from typing import NamedTuple, Self

import numpy as np

from core.frame import Array
from core.matching.calibration import CALIBRATIONS
from core.matching.fused.embedding import unit

COMPENSATION_FILE = CALIBRATIONS / "fused.npz"
FADING = 0.45  # how much of a frontal embedding is gone from the same person's in profile


class Compensation(NamedTuple):
    """Statistics over many people, from `scripts/calibrate_fused.py`; nobody's own embedding is among them.

    `offsets` is what each of the poses adds. `whitening` damps the directions in which one person's views differ or
    whole groups agree. SFace sends every face that is drawn, and every one that is blurred, dark or masked, a long way
    along the same few directions: those are the orthonormal rows of `drawn_looks` and `poor_looks`.
    """

    offsets: Array
    whitening: Array
    drawn_looks: Array
    poor_looks: Array

    @classmethod
    def fitted(cls) -> Self:
        with np.load(COMPENSATION_FILE) as arrays:
            return cls(*(arrays[name].astype(np.float32) for name in cls._fields))

    def identities(self, vectors: Array, offsets: Array) -> Array:
        """Unit vectors (..., 128) with less in them that is not the person's own."""
        vectors = vectors - offsets
        return unit((vectors - vectors @ self.drawn_looks.T @ self.drawn_looks) @ self.whitening)

    @property
    def looks(self) -> Array:
        return np.concatenate([self.drawn_looks, self.poor_looks])
