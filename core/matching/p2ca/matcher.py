"""The `Matcher` for P²CA."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.frame import Array, Box
from core.head.checks.quality import Quality
from core.head.face import Face
from core.matching.p2ca.index import TextureIndex
from core.matching.p2ca.lookup import TABLES
from core.matching.p2ca.parameters import PRESETS
from core.matching.p2ca.pictures import Picture, Texture, as_grey, picture_of, texture_of
from core.matching.p2ca.plainness import column_sums, plainness
from core.matching.protocol import Example, Likeness, Matcher, Statistics, Template
from core.matching.registry import Variant
from core.matching.stamps import stamp_of
from core.views.cylinder import COLUMNS, ROWS

TEMPLATE_VERSION = 2
CLARITY_RANGE = 1 / 3  # about what side captures add to the clarity under a profile


class Explanation(NamedTuple):
    """How a face met one person: the `crop` of its `picture` fitted the `window` of their `texture` best."""

    texture: Array
    picture: Array
    window: Box
    crop: Box
    offsets: Array
    distances: Array
    offset: int
    pose_deg: int


class P2caProbe(NamedTuple):
    picture: Picture
    poorness: float


class P2caMatcher(Matcher):
    """Fig. 4 of the paper: estimate the pose, crop by the look-up table, and slide what is left along each texture."""

    def __init__(self, preset: str = "tuned", average: Array | None = None) -> None:
        """`average` is the mean texture of the people whom the calibration was fitted on."""
        self._index, self._table = TextureIndex(PRESETS[preset]), TABLES[preset]
        self._average = np.zeros((ROWS, COLUMNS), np.float32) if average is None else average.astype(np.float32)
        self._columns: dict[str, Array] = {}  # each texture's clarity, and its `column_sums` below that

    @property
    def stamp(self) -> str:
        return stamp_of(TEMPLATE_VERSION, repr(self._index.parameters))

    def describe(self, captures: Sequence[Face]) -> Template:
        return texture_of(captures, self._index.parameters)._asdict()

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        removed, textures = list(removed), {person_id: Texture(**template) for person_id, template in added.items()}
        self._index.update(textures, removed)
        for person_id in removed:
            self._columns.pop(person_id, None)
        for person_id, (levels, clarity) in textures.items():
            self._columns[person_id] = np.vstack([clarity, column_sums(levels, self._average)])

    def observe(self, face: Face) -> P2caProbe:
        return P2caProbe(picture_of(face, self._index.parameters), Quality.of(face).poorness)

    def compare(self, probe: P2caProbe) -> Iterator[Likeness]:
        pose_deg, people = self._index.pose_deg(probe.picture), list(self._index.textures)
        crop, every = self._table[pose_deg], np.ones(len(people))
        slide = self._index.compare(probe.picture, crop)
        columns = np.array([self._columns[person][:, slide.columns] for person in people])
        clarity = columns[:, 0].mean(axis=1)
        own_sums = column_sums(probe.picture.levels[:, slice(*crop)], self._average[:, slide.columns])
        # Any two faces are more alike from the front than two cheeks are. A texture with real side views is nearer to
        # every profile, and stands out if the others have none. A face space made from few people fits anyone loosely.
        advantage = np.maximum(clarity - clarity.mean(), 0) / CLARITY_RANGE
        shared = np.outer(every, [abs(pose_deg) / 90, 1 / np.sqrt(len(people)), probe.poorness])
        conditions = np.column_stack([shared, clarity, advantage, *plainness(own_sums, columns[:, 1:])])
        # The logarithm, since distances crowd together near 0, where the true matches are.
        values = -np.log(slide.distances.min(axis=1))
        yield Likeness(people, values, conditions, every, pose_deg * every, pose_gaps_deg=abs(probe.picture.yaw_deg))

    def learn(self, examples: Sequence[Example]) -> Statistics:
        textures = [each.template["levels"] for each in examples if each.template and not each.artefact]
        return {"average": np.rint(np.mean(textures, axis=0)).astype(np.int8)}

    def explain(self, face: Face, person_id: str) -> Explanation | None:
        """Where the face fits one person's texture; None if they are not enrolled. Never call it during `update`."""
        if person_id not in self._index.textures:
            return None
        picture = picture_of(face, self._index.parameters)
        pose_deg = self._index.pose_deg(picture)
        start, stop = self._table[pose_deg]
        offsets, everyones, _ = self._index.compare(picture, (start, stop))
        distances = everyones[list(self._index.textures).index(person_id)]
        offset = int(np.median(offsets[distances == distances.min()]))  # strips may stray, so neighbours often tie
        texture = self._index.textures[person_id].levels
        return Explanation(
            texture=as_grey(texture),
            picture=as_grey(picture.levels),
            window=Box(offset, 0, offset + stop - start, ROWS).within(*texture.shape[::-1]),
            crop=Box(start, 0, stop, ROWS),
            offsets=offsets,
            distances=distances,
            offset=offset,
            pose_deg=pose_deg,
        )


def make_matcher(variant: Variant, statistics: Statistics) -> Matcher:
    return P2caMatcher(variant.preset, statistics.get("average"))
