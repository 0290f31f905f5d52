"""Fitting a look-up table, as the paper does: the crop that recognises a few people best, in each pose."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from core.frame import Array
from core.matching.p2ca.index import TextureIndex
from core.matching.p2ca.lookup import POSES_DEG, WHOLE, Crop, LookUpTable
from core.matching.p2ca.pictures import Picture

FITTING_PEOPLE = 5  # as in the paper
NARROWEST_COLUMNS = 30  # as in its table
CROPS: list[Crop] = sorted(
    ((start, stop) for start, stop in combinations(range(0, 101, 10), 2) if stop - start >= NARROWEST_COLUMNS),
    key=lambda crop: crop[0] - crop[1],
)


def crop_merits(index: TextureIndex, probes: Iterable[tuple[str, Picture]]) -> Array:
    """How well each crop does in each pose, summed over the probes of people in the index, as (poses, crops).

    A count of right answers would tie on a few people. This is its smooth form: each probe's lead over the best of
    the others, in spreads of the gallery's distances, with a diminishing return.
    """
    people = list(index.textures)
    merits = np.zeros((len(POSES_DEG), len(CROPS)))
    for person_id, picture in probes if len(people) > 1 else ():
        distances = np.array([index.compare(picture, crop).distances.min(axis=1) for crop in CROPS])
        own = people.index(person_id)
        lead = np.delete(distances, own, axis=1).min(axis=1) - distances[:, own]
        merits[POSES_DEG.index(index.pose_deg(picture))] += np.tanh(lead / (2 * distances.std(axis=1) + 1e-9))
    return merits


def best_table(merits: Array) -> LookUpTable:
    """Mirror-image poses pool their evidence. A tie, or a pose that nobody took, goes to the wider crop."""
    mirrored = [CROPS.index((WHOLE[1] - stop, WHOLE[1] - start)) for start, stop in CROPS]
    pooled = merits + merits[::-1, mirrored]
    return {pose_deg: CROPS[row.argmax()] for pose_deg, row in zip(POSES_DEG, pooled, strict=True)}
