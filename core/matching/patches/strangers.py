"""How far a stranger lies from an enrolled person. Eq. 6 only ranks; the verdict needs this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.frame import Array
from core.matching.calibration import load_calibration
from core.matching.patches.comparison import Comparison
from core.matching.patches.recipe import Recipe

CALIBRATION = "patches"
COHORT_CLIP = 2.0  # spreads about the cohort's median, so that a twin in it does not pull the level down
UNCOMPARABLE_DEVIATE = -8.0


def calibration_key(recipe: Recipe) -> str:
    return f"{recipe.descriptors} {'tuned' if recipe.registered else 'paper'}"


@dataclass(frozen=True)
class StrangerModel:
    """distance = `mean` · conditions + the probe's own offset + the pair's noise. `scripts.calibrate_patches` fits it.

    The noise has the spread exp(`log_spread` · conditions), and the offset `offset_spread` times that. The tails
    shrink the deviates until look-alikes are no commoner than the normal distribution says: one holds with a single
    person enrolled, and gives way to the other as a cohort pins the offset down.
    """

    mean: Sequence[float]
    log_spread: Sequence[float]
    offset_spread: float
    tail_alone: float
    tail_in_cohort: float

    @classmethod
    def of(cls, recipe: Recipe) -> Self:
        return cls(**load_calibration(CALIBRATION)[calibration_key(recipe)])

    def deviates(self, comparisons: Sequence[Comparison], cohort: Array) -> Array:
        """Standard normal for strangers. `cohort` is how many of the gallery's people each comparison stands for."""
        distances = np.array([comparison.distance for comparison in comparisons])
        compared, deviates = np.flatnonzero(np.isfinite(distances)), np.full(len(distances), UNCOMPARABLE_DEVIATE)
        if not len(compared):
            return deviates
        conditions = np.array([comparisons[place].conditions for place in compared.tolist()])
        # One spread for all: ranking by distance beyond what is expected is the better for it.
        closeness = (conditions @ self.mean - distances[compared]) / np.exp(conditions.mean(axis=0) @ self.log_spread)
        others = np.arange(len(closeness)) != closeness.argmax()
        level, count = _cohort_level(closeness[others], cohort[compared][others])
        offset_variance = 1 / (self.offset_spread**-2 + count)
        tail = self.tail_in_cohort + (self.tail_alone - self.tail_in_cohort) * offset_variance / self.offset_spread**2
        deviates[compared] = (closeness - offset_variance * count * level) / np.sqrt(1 + offset_variance) / tail
        return deviates


def _cohort_level(closeness: Array, weights: Array) -> tuple[float, float]:
    """A weighted mean, and the number of equal samples that it is as good as."""
    if not weights.any():
        return 0.0, 0.0
    clipped = np.clip(closeness, np.median(closeness) - COHORT_CLIP, np.median(closeness) + COHORT_CLIP)
    return float(np.average(clipped, weights=weights)), float(weights.sum() ** 2 / np.square(weights).sum())
