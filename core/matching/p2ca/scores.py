"""From distances to the scale that all methods share. `scripts/calibrate_p2ca.py` fits the constants."""

from dataclasses import dataclass

import numpy as np

from core.frame import Array
from core.matching.calibration import attempt_score, cohort_deviates
from core.matching.p2ca.index import Comparison

PRIOR_WEIGHT = 12.0  # in people


def remoteness(comparison: Comparison) -> Array:
    """The logarithm of each person's least distance. Distances crowd together near 0, where the true matches are."""
    logarithms: Array = np.log(comparison.distances.min(axis=1))
    return logarithms


def conditions(comparison: Comparison, pose_deg: int) -> Array:
    """What a stranger's remoteness from each person depends on, as (people, 3).

    Any two faces are more alike from the front than any two cheeks are, and a texture with real side views is nearer
    to every profile than one without.
    """
    return np.column_stack(np.broadcast_arrays(1.0, abs(pose_deg) / 90, comparison.clarity))


@dataclass(frozen=True)
class Strangers:
    """How strangers fare against galleries of several sizes: a face space made from few people fits them closely.

    For each size, `mean` and `log_spread` are the weights of the `conditions`. `tail` is how much further than a
    normal variable's the best of the strangers reach.
    """

    sizes: list[int]
    mean: list[list[float]]
    log_spread: list[list[float]]
    tail: list[float]

    def deviates(self, comparison: Comparison, pose_deg: int) -> Array:
        terms = conditions(comparison, pose_deg)
        shares = [np.interp(np.log(len(terms)), np.log(self.sizes), one) for one in np.eye(len(self.sizes))]
        mean, log_spread = (terms @ np.dot(shares, weights) for weights in (self.mean, self.log_spread))
        closeness = (mean - remoteness(comparison)) / np.exp(log_spread)
        deviates: Array = cohort_deviates(closeness, mean=0, spread=1, weight=PRIOR_WEIGHT) / np.dot(shares, self.tail)
        return deviates

    def scores(self, comparison: Comparison, pose_deg: int) -> Array:
        return attempt_score(self.deviates(comparison, pose_deg), len(comparison.distances))
