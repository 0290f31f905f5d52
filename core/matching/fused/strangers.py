"""How alike a stranger and an enrolled person come out, and so how far a likeness stands above chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from core.frame import Array
from core.matching.fused.index import Likeness

RIVALS = 30
RIVALS_PRIOR = 20.0  # in squared deviates: about what the nearer half of fifty people tell
MAX_RIVAL_EXCESS = 1.0  # a twin or a second enrolment is no sign that everybody is close


def conditions_of(likeness: Likeness) -> Array:
    """What, besides who it is, moves a cosine: (people, conditions)."""
    _, drawn, poor, gap, uncentred = likeness
    one = np.ones_like(gap)
    return np.stack([one, uncentred * one, 1 - gap, drawn, poor], axis=1)


@dataclass(frozen=True)
class StrangerModel:
    """A stranger's cosine has the mean `mean` · conditions and the spread exp(`log_spread` · conditions).

    `scripts/calibrate_fused.py` fits them. The spread is fitted to the far tail, where the look-alikes are, and so is
    wider than a standard deviation.
    """

    mean: Sequence[float]
    log_spread: Sequence[float]

    def deviates(self, likeness: Likeness) -> Array:
        conditions = conditions_of(likeness)
        deviates: Array = (likeness.cosines - conditions @ self.mean) / np.exp(conditions @ self.log_spread)
        return deviates


def crowding(deviates: Array) -> float:
    """How much higher the leader's nearest rivals stand than chance would put them.

    Relatives, a minority that the network tells apart less well, or poor pictures crowd the top of a ranking. The
    rivals show that for this very probe, and in a large gallery they reach far into the tail that matters.
    """
    count = min(RIVALS, len(deviates) // 2 - 1)
    if count < 1:
        return 1.0
    rivals = -np.sort(np.partition(-deviates, count)[: count + 1])[1:]
    expected = -ndtri((np.arange(2, count + 2) - 0.375) / (len(deviates) + 0.25))
    rivals = np.minimum(rivals, expected + MAX_RIVAL_EXCESS + max(np.median(rivals - expected), 0) * (count > 2))
    return max(float((rivals @ expected + RIVALS_PRIOR) / (expected @ expected + RIVALS_PRIOR)), 1.0)
