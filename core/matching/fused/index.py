"""Everyone's vectors in one matrix a pose, and a probe's likeness to each of them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.matching.fused.compensation import FADING, Compensation
from core.matching.fused.embedding import POSES_DEG, Embedding, nearest_pose, unit
from core.matching.fused.sface import DIMENSIONS
from core.matching.protocol import Template

# The gallery's mean is drawn towards zero as if this many more people stood there.
MEAN_PRIOR_PEOPLE = 6.0
# Good pictures of real faces share up to about this much of those looks by chance.
USUAL_DRAWN, USUAL_POOR = 0.1, 0.02


class Likeness(NamedTuple):
    """One entry for each person, in the order of `Index.people`.

    `drawn` and `poor` are the parts of the plain cosine that both pictures owe to being of that kind. `gap` is how
    far the person's nearest real view is from the probe's pose, from 0 to 1. `uncentred` is the share of what the
    gallery's people have in common that is still in the cosines, as the gallery is too small to show it.
    """

    cosines: Array
    drawn: Array
    poor: Array
    gap: Array
    uncentred: float


class Index:
    """Adding or removing a person costs the same whatever the gallery's size."""

    def __init__(self, compensation: Compensation, *, mean_prior_people: float = MEAN_PRIOR_PEOPLE) -> None:
        self.people: list[str] = []
        self.templates: dict[str, Template] = {}
        self._compensation, self._mean_prior_people = compensation, mean_prior_people
        self._rows: dict[str, int] = {}
        # Each row is a compensated vector, the plain vector's part along each look, and the gap.
        self._table = np.zeros((len(POSES_DEG), 0, DIMENSIONS + len(compensation.looks) + 1), np.float32)
        self._totals: dict[int, tuple[Array, Array]] = {}

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        self._totals = {}
        for person_id in {*removed, *added} & self._rows.keys():
            self._remove(person_id)
        if not added:
            return
        first, end = len(self.people), len(self.people) + len(added)
        if end > self._table.shape[1]:
            self._table = np.pad(self._table, ((0, 0), (0, end + end // 4 - self._table.shape[1]), (0, 0)))
        vectors, gaps = (np.array([template[key] for template in added.values()]) for key in ("vectors", "gaps"))
        identities = self._compensation.identities(vectors, (1 - gaps[..., None]) * self._compensation.offsets)
        self._table[:, first:end] = np.dstack([identities, vectors @ self._compensation.looks.T, gaps]).swapaxes(0, 1)
        self._rows.update(zip(added, range(first, end), strict=True))
        self.people += added
        self.templates.update(added)

    def likeness(self, probe: Embedding) -> Likeness:
        """Cosines about the mean of everyone else, which takes out the site's light, camera and kind of people."""
        pose, plain = nearest_pose(probe), unit(probe.vector)
        vector = self._compensation.identities(plain, self._compensation.offsets[pose])
        table = self._table[pose, : len(self.people)]
        vectors, gap = table[:, :DIMENSIONS], table[:, -1].copy()
        if pose not in self._totals:
            total = vectors.sum(axis=0)
            self._totals[pose] = total, vectors @ total
        (total, with_total), products = self._totals[pose], vectors @ vector
        # Each person's mean is (total - their own vector) / count, so its products follow from those at hand.
        count = len(vectors) - 1 + self._mean_prior_people
        probe_mean, person_mean = (vector @ total - products) / count, (with_total - 1) / count
        mean_mean = (total @ total - 2 * with_total + 1) / count**2
        share = 1 - FADING * gap  # of that mean which a probe in this pose still holds
        squares = (1 - 2 * share * probe_mean + share**2 * mean_mean) * (1 - 2 * person_mean + mean_mean)
        cosines = (products - probe_mean - share * (person_mean - mean_mean)) / np.sqrt(squares)
        along, split = self._compensation.looks @ plain, len(self._compensation.drawn_looks)
        looks = table[:, DIMENSIONS:-1]
        drawn = np.maximum(looks[:, :split] @ along[:split] - USUAL_DRAWN, 0)
        poor = np.maximum(looks[:, split:] @ along[split:] - USUAL_POOR, 0)
        return Likeness(cosines, drawn, poor, gap, self._mean_prior_people / count)

    def _remove(self, person_id: str) -> None:
        row, last = self._rows.pop(person_id), self.people.pop()
        if last != person_id:
            self._table[:, row] = self._table[:, len(self.people)]
            self.people[row], self._rows[last] = last, row
        self._table[:, len(self.people)] = 0
        del self.templates[person_id]
