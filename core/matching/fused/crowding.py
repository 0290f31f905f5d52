"""How many of the gallery a face resembles, compared with chance.

Faces that share something other than identity, such as a camera, an outfit or a group that the network tells apart
less well, resemble each other. The gallery's own members show this for each face, so nothing has to know the cause.
"""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from core.frame import Array

NEAREST_SHARE, MIN_NEAREST = 0.2, 3  # a larger share overlooks a minority, and a smaller one is noisy
PRIOR_Z = 4.0  # added to what is seen and to what is expected, so that a few people cannot prove much
MAX_Z = 3.5  # a higher likeness is usually to a twin or a second record, which says nothing of the crowd
USUAL = 1.06  # measured on the public sets. Less is mostly chance, and earns no credit.


def crowding(z_scores: Array, *, skip: int = 0) -> Array:
    """For each row of likenesses to other people: the sum of its highest fifth, over what chance would give.

    It is never below `USUAL`. The `skip` highest are left out: for a probe, the highest may be to its own person.
    """
    people = z_scores.shape[-1]
    count = max(int(NEAREST_SHARE * people), min(people // 3, MIN_NEAREST))
    highest = np.sort(z_scores, axis=-1)[..., ::-1][..., skip : skip + count]
    ratios: Array = (np.minimum(highest, MAX_Z).sum(axis=-1) + PRIOR_Z) / (_expected_sum(people, skip, count) + PRIOR_Z)
    return np.maximum(ratios, USUAL)


@lru_cache(maxsize=64)
def _expected_sum(people: int, skip: int, count: int) -> float:
    """Of the same ranks among standard normal values, by Blom's approximation."""
    return -sum(NormalDist().inv_cdf((rank + 0.625) / (people + 0.25)) for rank in range(skip, skip + count))
