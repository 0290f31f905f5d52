"""Everyone's vectors in a matrix for each kind of view, and the search among them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.matching.fused.compensation import SIDE_YAW_DEG, Compensation, steepness
from core.matching.fused.embedding import unit
from core.matching.fused.similarity import COHORT, Seen, Similarity
from core.matching.protocol import Template
from core.runtime.jit import compiled

FRONT, SIDE, STEEP = range(3)  # a person's vectors: the last is for a raised or bowed head
# The next three lines were measured on people left out of the fit, who did no better with half or twice as much.
VIEW_YAWS_DEG = np.array([0.0, 75.0, 0.0])
POSE_SPREAD_DEG, FAR_CAPTURE_WEIGHT = 40.0, 0.25  # how a capture's weight in a vector falls with its distance
SIDE_RENDERED_WEIGHT, STEEP_RENDERED_WEIGHT = 0.3, 0.5  # the first where no capture is near
# Past `COHORT` people only the most alike are worked out in full, so that it costs one matrix product. That product
# reads a copy in bytes, as its cost is that of reading memory. The rounding moves a cosine by about 0.002.
SHORTLIST, BYTE_SCALE = 64, 127
BYTES_FROM = 2 * COHORT  # a smaller gallery is quick in floats, and then starts without the compiler


class Neighbours(NamedTuple):
    """The people most like a probe."""

    people: list[str]
    z_scores: Array
    conditions: Array


class VectorTable:
    """The gallery's vectors. A change costs the same at any size, and drops all that was derived from them."""

    def __init__(self, compensation: Compensation) -> None:
        self._compensation = compensation
        self._people: list[str] = []
        self._rows: dict[str, int] = {}
        self._vectors = np.zeros((len(VIEW_YAWS_DEG), 0, len(compensation.whitening)), np.float32)
        self._bytes = self._vectors.astype(np.int8)
        # For each vector, the yaw of the nearest capture, and the captures' mean clarity and steepness.
        self._facts = np.zeros((len(VIEW_YAWS_DEG), 0, 3), np.float32)
        self._similarities: dict[int, Similarity] = {}

    def __len__(self) -> int:
        return len(self._people)

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        self._similarities = {}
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

    def neighbours(
        self, embedding: Array, pose_deg: Array, *, is_grey: bool = False, expected_id: str = ""
    ) -> Neighbours:
        compensation, yaw_deg, size = self._compensation, np.minimum(pose_deg[0], 90), len(self._people)
        steep = steepness(pose_deg)
        view = SIDE if yaw_deg > SIDE_YAW_DEG else STEEP if steep else FRONT
        if view not in self._similarities:
            members = Seen(self._vectors[view, :size], *self._facts[view, :size].T)
            self._similarities[view] = Similarity(members, compensation)
        vector = compensation.identities(embedding, pose_deg).astype(np.float32)
        probe = Seen(vector, yaw_deg, compensation.clarity(embedding, pose_deg), steep, is_grey)
        similarity = self._similarities[view]
        rows = self._shortlist(view, vector - similarity.mean)
        if expected_id in self._rows:
            rows = np.union1d(rows, [self._rows[expected_id]])
        people = [self._people[row] for row in rows.tolist()]
        return Neighbours(people, similarity.z_scores(probe, rows), similarity.conditions(probe, rows))

    @property
    def _tables(self) -> tuple[Array, Array, Array]:
        return self._vectors, self._bytes, self._facts

    def _shortlist(self, view: int, direction: Array) -> Array:
        """The rows of the vectors that reach furthest in a direction; all of them in a small gallery."""
        size = len(self._people)
        if size <= COHORT:
            return np.arange(size)
        if size > BYTES_FROM:
            return np.argpartition(_products(self._bytes[view, :size], -direction), SHORTLIST)[:SHORTLIST]
        return np.argpartition(self._vectors[view, :size] @ -direction, SHORTLIST)[:SHORTLIST]

    def _blends(self, templates: list[Template]) -> tuple[Array, Array]:
        """Each person's three vectors and their facts. More captures refine them, and give a stranger no more tries."""
        embeddings, poses_deg = (
            np.concatenate([each[key] for each in templates], dtype=np.float32) for key in ("embeddings", "poses")
        )
        starts, yaws_deg = np.cumsum([0, *(len(each["poses"]) for each in templates[:-1])]), poses_deg[:, 0]
        weights = FAR_CAPTURE_WEIGHT + np.exp(-0.5 * ((yaws_deg - VIEW_YAWS_DEG[:, None]) / POSE_SPREAD_DEG) ** 2)
        clarities = self._compensation.clarity(embeddings, poses_deg)
        weights = (weights * clarities).astype(np.float32)  # so that a good capture outweighs an earlier, poor one
        identities = self._compensation.identities(embeddings, poses_deg)
        vectors = unit(np.add.reduceat(weights[..., None] * identities, starts, axis=1))
        totals = np.add.reduceat(weights, starts, axis=1)
        means = [np.add.reduceat(weights * each, starts, axis=1) / totals for each in (clarities, steepness(poses_deg))]

        least_deg, most_deg = np.minimum.reduceat(yaws_deg, starts), np.maximum.reduceat(yaws_deg, starts)
        unseen = np.clip(1 - most_deg / VIEW_YAWS_DEG[SIDE], 0, 1)[:, None]
        rendered = self._compensation.rendered_identities(np.array([each["rendered"] for each in templates]))
        vectors[SIDE] = unit(vectors[SIDE] + SIDE_RENDERED_WEIGHT * unseen * rendered[:, 0])
        vectors[STEEP] = unit(vectors[STEEP] + STEEP_RENDERED_WEIGHT * rendered[:, 1])
        return vectors, np.stack([np.array([least_deg, most_deg, least_deg]), *means], axis=-1)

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
    """A copy of the table with more rows. The spare ones take no memory until they are written."""
    larger = np.zeros((len(table), rows, table.shape[2]), table.dtype)
    larger[:, : table.shape[1]] = table
    return larger
