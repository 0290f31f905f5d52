"""Everyone's vectors in one matrix for the front and one for the side, and a probe's likeness to them."""

from collections.abc import Iterable, Mapping
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.matching.fused.compensation import SIDE_YAW_DEG, Compensation
from core.matching.fused.embedding import unit
from core.matching.protocol import Template
from core.runtime.jit import compiled

# The first five were measured on people left out of the fit, who did no better with half or twice as much.
VIEW_YAWS_DEG = np.array([0.0, 75.0])  # of the two vectors
POSE_SPREAD_DEG, FAR_CAPTURE_WEIGHT = 40.0, 0.25  # how a capture's say in a vector falls with its distance
RENDERED_WEIGHT = 0.3  # of the rendered views in the side vector, where no capture is near
CENTRING_PRIOR = 4.0  # the gallery's mean is drawn towards 0 as if this many more people stood there
FADING = 0.4  # the share of what frontal faces have in common that is gone from their profiles
MAX_RIVALS = 30
SHORTLIST = 512  # only the most alike are worked out in full, so that a large gallery costs one matrix product
# That product reads a copy in bytes, as its cost is that of reading memory. The rounding moves a cosine by about 0.002,
# and among 100,000 people ten times that lies between the last of the shortlist and the last of a list twice as long.
BYTE_SCALE, LONGLIST = 127, 2 * SHORTLIST


class Neighbours(NamedTuple):
    """The people most like a probe. `shared_artefacts` is how much of each cosine comes from pictures of one kind."""

    people: list[str]
    cosines: Array
    conditions: Array
    shared_artefacts: Array


class VectorTable:
    """Adding or removing a person costs the same whatever the gallery's size."""

    def __init__(self, compensation: Compensation) -> None:
        self._compensation = compensation
        self._people: list[str] = []
        self._rows: dict[str, int] = {}
        self._vectors = np.zeros((len(VIEW_YAWS_DEG), 0, len(compensation.whitening)), np.float32)
        self._bytes = self._vectors.astype(np.int8)
        # For each vector, the yaw of the nearest capture and the poorness of the best.
        self._facts = np.zeros((len(VIEW_YAWS_DEG), 0, 2), np.float32)
        self._totals: dict[int, Array] = {}

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        self._totals = {}
        for person_id in {*removed, *added} & self._rows.keys():
            self._remove(person_id)
        if not added:
            return
        first, end = len(self._people), len(self._people) + len(added)
        if end > self._vectors.shape[1]:
            self._vectors, self._bytes, self._facts = (_with_room(each[:, :first], 2 * end) for each in self._tables)
        self._vectors[:, first:end], self._facts[:, first:end] = self._blends(list(added.values()))
        self._bytes[:, first:end] = np.rint(BYTE_SCALE * self._vectors[:, first:end])
        self._rows.update(zip(added, range(first, end), strict=True))
        self._people += added

    def neighbours(self, embedding: Array, pose_deg: Array, poorness: float = 0.0) -> Neighbours:
        """By cosines about the mean of everyone else, which takes out the site's light, camera and kind of people."""
        compensation, yaw_deg, size = self._compensation, min(float(pose_deg[0]), 90), len(self._people)
        view = int(yaw_deg > SIDE_YAW_DEG)
        probe, vectors = compensation.identities(embedding, pose_deg), self._vectors[view, :size]
        if view not in self._totals:
            self._totals[view] = vectors.sum(axis=0)
        total, others = self._totals[view], size - 1 + CENTRING_PRIOR
        rows = self._shortlist(view, (probe - total / others).astype(np.float32))
        vectors, own_yaws_deg = vectors[rows], self._facts[view, rows, 0]
        means = (total - vectors) / np.float32(others)
        kept = 1 - FADING * np.clip((yaw_deg - own_yaws_deg[:, None]) / VIEW_YAWS_DEG[1], 0, 1)
        cosines = np.einsum("ij,ij->i", unit(vectors - means), unit(probe - kept * means))
        # A few people cannot show what the site's faces share, so what any group's might share is left out instead.
        uncentred, every = CENTRING_PRIOR / others, np.ones(len(rows))
        cosines -= uncentred * compensation.shared_traits(vectors, probe)

        seen, enrolled, usual = (compensation.artefacts_in(each) for each in (probe, vectors, total / others))
        conditions = (
            np.minimum(own_yaws_deg, yaw_deg) / 90,
            uncentred * every,
            4 * uncentred * (1 - uncentred) * every,  # a mean of a few people is itself something that both share
            np.sqrt(10 * np.maximum(enrolled - usual, 0) @ np.maximum(seen - usual, 0)),
            np.sqrt(self._facts[view, rows, 1] * poorness),
            _rivals_excess(cosines / compensation.spread, size) * every,
        )
        people = [self._people[row] for row in rows.tolist()]
        return Neighbours(people, cosines, np.column_stack(conditions), enrolled @ seen)

    @property
    def _tables(self) -> tuple[Array, Array, Array]:
        return self._vectors, self._bytes, self._facts

    def _shortlist(self, view: int, direction: Array) -> Array:
        """The rows of the vectors that reach furthest in a direction."""
        rows: Array = np.arange(len(self._people))
        if len(rows) > LONGLIST:
            rows = np.argpartition(_products(self._bytes[view, : len(rows)], -direction), LONGLIST)[:LONGLIST]
        if len(rows) > SHORTLIST:
            rows = rows[np.argpartition(self._vectors[view, rows] @ -direction, SHORTLIST)[:SHORTLIST]]
        return rows

    def _blends(self, templates: list[Template]) -> tuple[Array, Array]:
        """More captures make a person's two vectors truer and add no more, so they give a stranger no extra chances."""
        embeddings, poses_deg = (
            np.concatenate([each[key] for each in templates], dtype=np.float32) for key in ("embeddings", "poses")
        )
        starts, yaws_deg = np.cumsum([0, *(len(each["poses"]) for each in templates[:-1])]), poses_deg[:, 0]
        weights = FAR_CAPTURE_WEIGHT + np.exp(-0.5 * ((yaws_deg - VIEW_YAWS_DEG[:, None]) / POSE_SPREAD_DEG) ** 2)
        identities = self._compensation.identities(embeddings, poses_deg)
        vectors = unit(np.add.reduceat(weights[..., None].astype(np.float32) * identities, starts, axis=1))

        nearest_deg = np.array([np.minimum.reduceat(yaws_deg, starts), np.maximum.reduceat(yaws_deg, starts)])
        unseen = np.clip(1 - nearest_deg[1] / VIEW_YAWS_DEG[1], 0, 1)[:, None]
        rendered = self._compensation.rendered_identities(np.array([each["rendered"] for each in templates]))
        vectors[1] = unit(vectors[1] + RENDERED_WEIGHT * unseen * rendered)
        poorness = np.concatenate([each["poorness"] for each in templates])
        return vectors, np.stack(np.broadcast_arrays(nearest_deg, poorness), axis=-1)

    def _remove(self, person_id: str) -> None:
        row, last = self._rows.pop(person_id), self._people.pop()
        for table in self._tables:
            table[:, row] = table[:, len(self._people)]
            table[:, len(self._people)] = 0
        if last != person_id:
            self._people[row], self._rows[last] = last, row


@compiled
def _products(rows: Array, vector: Array) -> Array:
    """`rows @ vector`, which NumPy would work out on a copy of the rows in floats."""
    products = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        total = np.float32(0)
        for index in range(len(vector)):
            total += np.float32(rows[row, index]) * vector[index]
        products[row] = total
    return products


def _with_room(table: Array, rows: int) -> Array:
    """The system gives the spare rows no memory until they are written."""
    larger = np.zeros((len(table), rows, table.shape[2]), table.dtype)
    larger[:, : table.shape[1]] = table
    return larger


def _rivals_excess(z_scores: Array, gallery_size: int) -> float:
    """How much higher than chance the leader's nearest rivals stand.

    Relatives, a minority that the network tells apart less well, or poor pictures fill the top of a ranking. The
    rivals show that for this very probe, and in a large gallery they reach into the tail that matters.
    """
    count = min(gallery_size // 4, MAX_RIVALS)
    rivals = np.sort(z_scores)[-2 : -count - 2 : -1]
    shares = (np.arange(2, count + 2) - 0.375) / (gallery_size + 0.25)  # Blom's order statistics
    expected = -np.array([NormalDist().inv_cdf(share) for share in shares.tolist()])
    return max(float((rivals - expected).sum() / (count + 2)), 0.0)
