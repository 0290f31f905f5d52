"""How many of the gallery a face resembles, compared with chance.

Faces that share something other than identity, such as a camera, an outfit or a group that the network tells apart
less well, resemble each other. The gallery's own members show this for each face, so nothing has to know the cause.
"""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from core.frame import Array

NEAREST_SHARE, MIN_NEAREST = 0.2, 3  # a larger share overlooks a minority, and a smaller one is noisy
RIVALS, USUAL_RIVALRY = 5, 1.15  # so few are noisier than a fifth, and must stand out by this much more
PRIOR_Z = 4.0  # added to what is seen and to what is expected, so that a few people cannot prove much
MAX_EXCESS_Z = 2.7  # so that one twin or second record does not pass for a crowd
USUAL = 1.06  # measured on the public sets. Less is mostly chance, and earns no credit.


def crowding(z_scores: Array, *, skip: int = 0) -> Array:
    """For each row of likenesses to a cohort: the sum of its highest fifth, over what chance would give.

    It is never below `USUAL`. The `skip` highest are left out: for a probe, the highest may be to its own person.
    """
    people = z_scores.shape[-1]
    return _over_chance(z_scores, people, skip, max(int(NEAREST_SHARE * people), min(people // 3, MIN_NEAREST)))


def rivalry(z_scores: Array, people: int) -> Array:
    """As `crowding`, for the few just behind the leader among so many `people`. It shows a very small minority."""
    return _over_chance(z_scores, people, 1, min(RIVALS, people // RIVALS)) / USUAL_RIVALRY


def _over_chance(z_scores: Array, people: int, skip: int, count: int) -> Array:
    highest, expected = np.sort(z_scores)[..., ::-1][..., skip : skip + count], _expected(people, skip, count)
    seen = np.minimum(highest, expected + MAX_EXCESS_Z).sum(axis=-1)
    ratios: Array = np.maximum((seen + PRIOR_Z) / (expected.sum() + PRIOR_Z), USUAL)
    return ratios


@lru_cache(maxsize=64)
def _expected(people: int, skip: int, count: int) -> Array:
    """The same ranks among standard normal values, by Blom's approximation."""
    return -np.array([NormalDist().inv_cdf((rank + 0.625) / (people + 0.25)) for rank in range(skip, skip + count)])
