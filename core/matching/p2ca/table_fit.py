"""Fitting a look-up table, as the paper does: the crop that recognises a few people best, in each pose."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.matching.p2ca.index import TextureIndex
from core.matching.p2ca.lookup import POSES_DEG, WHOLE, Crop, LookUpTable
from core.matching.p2ca.pictures import Picture

FITTING_PEOPLE = 5  # as in the paper
NARROWEST_COLUMNS = 30  # as in its table

# The widest first, so that a tie goes to the whole picture.
CROPS: list[Crop] = sorted(
    ((start, stop) for start, stop in combinations(range(0, 101, 10), 2) if stop - start >= NARROWEST_COLUMNS),
    key=lambda crop: crop[0] - crop[1],
)


class Gain(NamedTuple):
    """What each of `CROPS` does for one probe, over leaving its picture whole."""

    pose_deg: int
    by_crop: Array


def crop_gains(index: TextureIndex, probes: Iterable[tuple[str, Picture]]) -> list[Gain]:
    """Measure each crop's gain for every probe of an enrolled person.

    A count of right answers would tie on a few people. This is its smooth form: the probe's lead over the best of the
    others, in spreads of the gallery's distances, with a diminishing return.
    """
    people, gains = list(index.textures), []
    for person_id, picture in probes:
        if person_id in people and len(people) > 1:
            distances = np.array([index.compare(picture, crop).distances.min(axis=1) for crop in CROPS])
            own = people.index(person_id)
            lead = np.delete(distances, own, axis=1).min(axis=1) - distances[:, own]
            merit = np.tanh(lead / (2 * distances.std(axis=1) + 1e-9))
            gains.append(Gain(index.pose_deg(picture), merit - merit[CROPS.index(WHOLE)]))
    return gains


def best_table(gains: Sequence[Gain]) -> LookUpTable:
    """The crop with the greatest total gain in each pose. Mirror-image poses pool their evidence."""
    mirrored = [CROPS.index((WHOLE[1] - stop, WHOLE[1] - start)) for start, stop in CROPS]
    pooled = [*gains, *(Gain(-gain.pose_deg, gain.by_crop[mirrored]) for gain in gains if gain.pose_deg)]
    table = {}
    for pose_deg in POSES_DEG:
        rows = np.reshape([gain.by_crop for gain in pooled if gain.pose_deg == pose_deg], (-1, len(CROPS)))
        table[pose_deg] = CROPS[np.argmax(rows.sum(axis=0))]
    return table
