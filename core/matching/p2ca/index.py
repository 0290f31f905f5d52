"""Everyone's texture in one face space."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Array
from core.matching.p2ca.lookup import Crop, pose_class
from core.matching.p2ca.pictures import FULL_SCALE, Picture, Texture
from core.matching.p2ca.recipe import Recipe
from core.matching.p2ca.sliding import direct_distances, sliding_distances, strip_correlations
from core.matching.p2ca.space import FaceSpace
from core.views.cylinder import COLUMNS, COLUMNS_PER_DEG, ROWS

FLAT_DEG_PER_OFFSET = 2.0  # how fast the near eye and mouth corner cross a flat picture as the mean head turns

# Where the strips of an unwrapped picture look, about the place that the fitted pose gives.
REACH_COLUMNS = 10
OFFSETS = np.arange(-REACH_COLUMNS, REACH_COLUMNS + 1, 2)
SHIFTS_ROWS = np.arange(-6, 7, 2)
STRETCHES = (0.93, 1.0, 1.07)
STRETCH_CENTRE_ROW = 45
ENERGY_FLOOR = 1.0 * FULL_SCALE**2

# What all faces have in common says nothing about whose face this is, so part of the average is taken off both sides.
# A few people's average is themselves, so the part starts from nothing and is half grown with this many others.
AVERAGE_SHARE = 0.7
AVERAGE_HALF_GROWN = 4


class Comparison(NamedTuple):
    """A picture against everyone. `clarity` (people) is that of each texture where the picture fitted it best."""

    offsets: Array
    distances: Array  # (people, offsets)
    clarity: Array


class TextureIndex:
    """Depends only on who is in it now, never on who has come and gone."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.textures: dict[str, Texture] = {}
        self._space = FaceSpace(recipe.eigenvectors)
        self._margin = REACH_COLUMNS if recipe.strips else 0
        self._reproject()

    def update(self, added: Mapping[str, Texture], removed: Iterable[str] = ()) -> None:
        leaving = self.textures.keys() & {*removed, *added}
        for person_id in leaving:
            self._space.remove(self.textures.pop(person_id).levels)
        for person_id, texture in added.items():
            self.textures[person_id] = texture
            self._space.add(texture.levels)
        if leaving or added:
            self._reproject()

    def pose_deg(self, picture: Picture) -> int:
        """Section 2.3: the class of the offset at which the picture best fits the average texture."""
        features = self._space.project(picture.levels)
        if not self.recipe.unwrapped:
            offset = sliding_distances(self._average, features).argmin()
            return pose_class(FLAT_DEG_PER_OFFSET * (picture.offset - offset))
        # Unwrapping has used the fitted pose, which the offset can only correct.
        window = self._average[:, picture.offset : picture.offset + len(features)]
        moved = sliding_distances(window, features[REACH_COLUMNS:-REACH_COLUMNS]).argmin() - REACH_COLUMNS
        return pose_class(picture.yaw_deg - moved / COLUMNS_PER_DEG)

    def compare(self, picture: Picture, crop: Crop, person_id: str | None = None) -> Comparison:
        """Slide the picture's cropped columns along everyone's texture, in the order of `textures`, or along one."""
        chosen = slice(None) if person_id is None else [list(self.textures).index(person_id)]
        gallery, levels = self._features[chosen], picture.levels[:, slice(*crop)]
        if self.recipe.strips:
            start = picture.offset + crop[0]
            placements = self._space.project(self._distinctive(_placements(levels), start))
            offsets = start + OFFSETS
            distances = 2 - 2 * strip_correlations(gallery, placements, self._margin + offsets, ENERGY_FLOOR)
        else:
            distances = sliding_distances(gallery, self._space.project(levels)) / (levels.size * FULL_SCALE**2)
            offsets = np.arange(distances.shape[1])
        columns = np.clip(offsets[distances.argmin(axis=1), None] + np.arange(levels.shape[1]), 0, COLUMNS - 1)
        return Comparison(offsets, distances, np.take_along_axis(self._clarity[chosen], columns, axis=1).mean(axis=1))

    def compare_whole(self, texture: Texture) -> Array:
        """Section 2.2's direct match, for a probe that has a whole texture of its own: a distance for each person."""
        gallery = self._features[:, self._margin : self._margin + COLUMNS]
        return direct_distances(gallery, self._space.project(self._distinctive(texture.levels)))

    def _reproject(self) -> None:
        others = max(len(self.textures) - 1, 0) if self.recipe.strips else 0
        self._common = (AVERAGE_SHARE * others / (others + AVERAGE_HALF_GROWN) * self._space.average).astype(np.float32)
        self._average = self._space.project(self._space.average[None])
        self._clarity = np.array([texture.clarity for texture in self.textures.values()])
        shape = len(self.textures), COLUMNS + 2 * self._margin, self.recipe.eigenvectors
        self._features = np.zeros(shape, np.float32)
        for features, texture in zip(self._features, self.textures.values(), strict=True):
            features[self._margin : self._margin + COLUMNS] = self._space.project(self._distinctive(texture.levels))

    def _distinctive(self, levels: Array, start: int = 0) -> Array:
        distinctive: Array = levels - self._common[:, start : start + levels.shape[-1]] * (levels != 0)
        return distinctive


def _placements(levels: Array) -> Array:
    """The picture at each stretch and shift, as (stretches, shifts, rows, columns)."""

    def placed(stretch: float, shift: int) -> Array:
        matrix = np.array([[1, 0, 0], [0, stretch, shift + STRETCH_CENTRE_ROW * (1 - stretch)]])
        return cv2.warpAffine(levels, matrix, (levels.shape[1], ROWS))

    return np.array([[placed(stretch, shift) for shift in SHIFTS_ROWS] for stretch in STRETCHES])
