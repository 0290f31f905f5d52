"""From distances to the scale that all methods share. `scripts/calibrate_p2ca.py` fits the constants."""

from dataclasses import dataclass

import numpy as np

from core.frame import Array
from core.matching.calibration import attempt_score, cohort_deviates
from core.matching.p2ca.index import Comparison

PRIOR_WEIGHT = 12.0  # in people


@dataclass(frozen=True)
class Strangers:
    """How strangers fare against galleries of several sizes: a face space made from few people fits them closely.

    A stranger's distance to a person is about `distance` + `per_overlap` x their overlap, give or take `spread`.
    `tail` is how much further than a normal variable's the best of them reach.
    """

    sizes: list[int]
    distance: list[float]
    per_overlap: list[float]
    spread: list[float]
    tail: list[float]

    def deviates(self, comparison: Comparison) -> Array:
        distance, per_overlap, spread, tail = (
            np.interp(np.log(len(comparison.overlap)), np.log(self.sizes), values)
            for values in (self.distance, self.per_overlap, self.spread, self.tail)
        )
        closeness = distance + per_overlap * comparison.overlap - comparison.distances.min(axis=1)
        deviates: Array = cohort_deviates(closeness, mean=0, spread=spread, weight=PRIOR_WEIGHT) / tail
        return deviates

    def scores(self, comparison: Comparison) -> Array:
        return attempt_score(self.deviates(comparison), len(comparison.overlap))
