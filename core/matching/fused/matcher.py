"""The fused method behind the matchers' protocol."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from core.errors import SidelongError
from core.head.face import Face, most_frontal
from core.matching.calibration import OUTDATED
from core.matching.fused.compensation import SIDE_YAW_DEG, Compensation
from core.matching.fused.embedding import PROBE_CROPS, Crops, PooledCrops, embeddings_of
from core.matching.fused.shape import PARAMETERS, shape_of, shape_z_scores
from core.matching.fused.vectors import VectorTable
from core.matching.networks.description import SIDE_PX, Network
from core.matching.networks.embedder import embedder_for
from core.matching.patches.registered import RegisteredProbe
from core.matching.patches.shortlist import standing_for
from core.matching.protocol import DETAIL, Example, Likeness, Matcher, Statistics, Template, TemplateSource
from core.matching.registry import Variant
from core.matching.stamps import stamp_of
from core.views.rendering import nearest_view_yaw_deg

TEMPLATE_VERSION = 4
SHAPE_WEIGHT = 0.25  # relative to the embedding's; measured on RAP3DF and simulated people
CORRELATION = 0.6  # of the two z-scores among look-alikes; chosen on the depth sets' false names
SHAPE_SHORTLIST = 4  # each comparison of shapes costs about as much as an embedding
PROFILE_DEG = 55.0  # past this yaw, one crop's embedding is seldom decisive
RIVALS = 2  # compared first in profile; not the leader alone, whose twin would then be passed over
# A track pools only frames that match one to one. In a smaller gallery that is nearly the threshold for a name, so
# profiles need every crop to reach it.
MIN_PEOPLE_FOR_ONE_CROP = 30
MIN_CLARITY = 0.85  # few ordinary portraits are below it, and most with a cap and sunglasses


class FusedProbe:
    """A face's crops, ready to compare. The face itself is kept only if it has a shape to compare."""

    def __init__(
        self, face: Face, crops: Crops | PooledCrops, expected_id: str = "", *, first_crop_only: bool = False
    ) -> None:
        self.expected_id, self.first_crop_only = expected_id, first_crop_only
        self.crops, self.view_yaw_deg = crops, nearest_view_yaw_deg(face.pose.yaw_deg)
        self.shaped_face = face if face.fitted_to_depth else None

    @cached_property
    def shape(self) -> RegisteredProbe:
        assert self.shaped_face is not None
        return RegisteredProbe(self.shaped_face, PARAMETERS)


class FusedMatcher(Matcher):
    def __init__(self, network: Network, statistics: Statistics) -> None:
        self._network, self._embedder = network, embedder_for(network)
        if not statistics:
            self._compensation = Compensation.neutral(len(self._embedder(np.zeros((SIDE_PX, SIDE_PX, 3), np.uint8))))
        elif statistics.keys() == set(Compensation._fields):
            self._compensation = Compensation(**statistics)
        else:
            raise SidelongError(OUTDATED)
        self._vectors = VectorTable(self._compensation)
        self._shapes: dict[str, Template | None] = {}  # of those who have one; None if it is to be fetched
        self._fetch: TemplateSource = lambda _: {}
        self._observed: WeakKeyDictionary[Face, Crops] = WeakKeyDictionary()  # so that no face is embedded twice

    @property
    def stamp(self) -> str:
        return stamp_of(TEMPLATE_VERSION, self._network.key, Path(self._network.ranges) if self._network.ranges else "")

    def describe(self, captures: Sequence[Face]) -> Template:
        crops = [self._observed.get(face) or Crops(self._embedder, face, is_stored=True) for face in captures]
        return {**embeddings_of(self._embedder, crops, most_frontal(captures)), **shape_of(captures)}

    def observe(self, face: Face) -> FusedProbe:
        return FusedProbe(face, self._crops_of(face))

    def observe_in_full(self, face: Face) -> FusedProbe:
        crops = Crops(self._embedder, face)
        crops.finish(PROBE_CROPS)
        return FusedProbe(face, crops)

    def observe_as(self, face: Face, person_id: str) -> FusedProbe:
        return FusedProbe(face, self._crops_of(face), person_id)

    def observe_quickly(self, face: Face) -> FusedProbe:
        return FusedProbe(face, self._crops_of(face), first_crop_only=len(self._vectors) >= MIN_PEOPLE_FOR_ONE_CROP)

    def observe_together(self, faces: Sequence[Face]) -> FusedProbe:
        return FusedProbe(faces[-1], PooledCrops([self._crops_of(face) for face in faces]))

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        removed = list(removed)
        self._vectors.update(added, removed)
        for person_id in *removed, *added:
            self._shapes.pop(person_id, None)
        for person_id, template in added.items():
            if DETAIL in template:
                self._shapes[person_id] = template if template[DETAIL].size else None

    def fetch_details_from(self, source: TemplateSource) -> None:
        self._fetch = source

    def compare(self, probe: FusedProbe) -> Iterator[Likeness]:
        """Yields ever fuller likenesses: one crop; in profile, two leaders' shapes; all crops; a shortlist's shapes."""
        has_shape = probe.shaped_face is not None and bool(self._shapes)
        # The network knows profiles least, and the shape may yet raise one that it finds hopeless.
        is_profile = has_shape and bool(probe.crops.pose_deg[0] > PROFILE_DEG)
        likeness = self._by_embedding(probe, 1)
        yield likeness._replace(is_provisional=is_profile)
        if is_profile:
            yield from self._with_shapes(probe, likeness, dict.fromkeys(self._leaders(probe, likeness)[:RIVALS], 1.0))
        if not probe.first_crop_only:
            likeness = self._by_embedding(probe, PROBE_CROPS)
            yield likeness._replace(is_provisional=is_profile)
        if has_shape:
            order = self._leaders(probe, likeness)
            cohort = standing_for(len(order), SHAPE_SHORTLIST)
            yield from self._with_shapes(probe, likeness, {order[at]: cohort[at] for at in np.flatnonzero(cohort)})

    def learn(self, examples: Sequence[Example]) -> Statistics:
        return Compensation.fitted(examples)._asdict()

    def is_indistinct(self, face: Face) -> bool:
        """Whether the embedding is unusually short. Never for a side view, whose length varies too much to tell."""
        crops = self._crops_of(face, is_stored=True)
        clarity = self._compensation.clarity(crops.embedding(1), crops.pose_deg)
        return bool(crops.pose_deg[0] < SIDE_YAW_DEG and clarity < MIN_CLARITY)

    def _crops_of(self, face: Face, *, is_stored: bool = False) -> Crops:
        if face not in self._observed:
            self._observed[face] = Crops(self._embedder, face, is_stored=is_stored)
        return self._observed[face]

    def _by_embedding(self, probe: FusedProbe, count: int) -> Likeness:
        embedding, pose_deg = probe.crops.embedding(count), probe.crops.pose_deg
        people, z_scores, conditions = self._vectors.neighbours(
            embedding, pose_deg, is_grey=probe.crops.is_grey, expected_id=probe.expected_id
        )
        views = np.full(len(people), probe.view_yaw_deg)
        return Likeness(people, z_scores, conditions, np.zeros(len(people)), views)

    def _leaders(self, probe: FusedProbe, likeness: Likeness) -> list[str]:
        """Those who have a shape: the expected person, and then the likeliest first."""
        order = [likeness.people[row] for row in np.argsort(-likeness.values).tolist()]
        return sorted(filter(self._shapes.__contains__, order), key=lambda person: person != probe.expected_id)

    def _with_shapes(self, probe: FusedProbe, likeness: Likeness, chosen: Mapping[str, float]) -> Iterator[Likeness]:
        """A weighted sum of the two z-scores for the chosen, scaled so that an impostor's keeps its spread.

        `chosen` gives each one's weight in the cohort.
        Nothing if one of their shapes cannot be had, as the others would then be favoured over that person.
        """
        absent = [person for person in chosen if self._shapes[person] is None]
        fetched = self._fetch(absent) if absent else {}
        if len(fetched) < len(absent):
            return
        templates = {person: self._shapes[person] or fetched[person] for person in chosen}
        shapes = shape_z_scores(probe.shape, templates, np.array(list(chosen.values())))
        rows = np.array([likeness.people.index(person) for person in shapes], int)
        fused = likeness.values.copy()
        fused[rows] += SHAPE_WEIGHT * np.array(list(shapes.values()))
        fused[rows] /= np.sqrt(1 + SHAPE_WEIGHT**2 + 2 * CORRELATION * SHAPE_WEIGHT)
        yield likeness._replace(values=fused)


def make_matcher(variant: Variant, statistics: Statistics) -> Matcher:
    assert variant.network is not None
    return FusedMatcher(variant.network, statistics)
