"""Everyone's texture in one face space."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.matching.p2ca.lookup import Crop, pose_class
from core.matching.p2ca.parameters import P2caParameters
from core.matching.p2ca.pictures import FULL_SCALE, Picture, Texture, offset_at
from core.matching.p2ca.sliding import sliding_distances, strip_correlations
from core.matching.p2ca.space import FaceSpace
from core.views.cylinder import COLUMNS, COLUMNS_PER_DEG, ROWS

FLAT_DEG_PER_OFFSET = 2.0  # how fast the near eye and mouth corner cross a flat picture as the mean head turns

# Where the strips of an unwrapped picture look, about the place that the fitted pose gives.
REACH_COLUMNS = 10
OFFSETS = np.arange(-REACH_COLUMNS, REACH_COLUMNS + 1, 2)
SHIFTS_ROWS = np.arange(-6, 7, 2)
STRETCHES = np.array([0.93, 1.0, 1.07])
STRETCH_CENTRE_ROW = 45
ENERGY_FLOOR = 0.2 * FULL_SCALE**2  # per column
PEOPLE_IN_CACHE = 128  # their features are read once for each offset


class Slide(NamedTuple):
    """A picture against everyone. `columns` are those of a texture that face the camera at the picture's pose."""

    offsets: Array
    distances: Array  # (people, offsets)
    columns: slice


class TextureIndex:
    """The enrolled textures and their features. Its state depends only on who is in it now."""

    def __init__(self, parameters: P2caParameters) -> None:
        self.parameters = parameters
        self.textures: dict[str, Texture] = {}
        self._space = FaceSpace(parameters.eigenvectors)
        self._margin = REACH_COLUMNS if parameters.strips else 0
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
        if not self.parameters.unwrapped:
            offset = sliding_distances(self._average, features).argmin()
            return pose_class(FLAT_DEG_PER_OFFSET * (picture.offset - offset))
        # Unwrapping has used the fitted pose, which the offset can only correct.
        window = self._average[:, picture.offset : picture.offset + len(features)]
        moved = sliding_distances(window, features[REACH_COLUMNS:-REACH_COLUMNS]).argmin() - REACH_COLUMNS
        return pose_class(picture.yaw_deg - moved / COLUMNS_PER_DEG)

    def compare(self, picture: Picture, crop: Crop) -> Slide:
        """Slide the picture's cropped columns along everyone's texture, in the order of `textures`."""
        gallery, levels = self._features, picture.levels[:, slice(*crop)]
        facing = offset_at(picture.yaw_deg)
        columns = slice(facing + crop[0], facing + crop[1])
        if not self.parameters.strips:
            # Measured against the picture's own contrast, so that a blank picture is near to nobody.
            features, floor = self._space.project(levels), ENERGY_FLOOR * levels.shape[1]
            distances = (sliding_distances(gallery, features) + floor) / (levels.var() * levels.size + floor)
            return Slide(np.arange(distances.shape[1]), distances, columns)
        start, placements = picture.offset + crop[0], levels.T @ self._placed_vectors
        correlations = np.concatenate(
            [
                strip_correlations(some, placements, self._margin + start + OFFSETS, ENERGY_FLOOR)
                for some in np.array_split(gallery, 1 + len(gallery) // PEOPLE_IN_CACHE)
            ]
        )
        return Slide(start + OFFSETS, 2 - 2 * correlations, columns)

    def compare_whole(self, texture: Texture) -> Array:
        """Section 2.2's direct match, for a probe that has a whole texture of its own: a distance for each person."""
        gallery = self._features[:, self._margin : self._margin + COLUMNS]
        return sliding_distances(gallery, self._space.project(texture.levels))[:, 0]

    def _reproject(self) -> None:
        self._average = self._space.project(self._space.average[None])
        self._placed_vectors = _placements() @ self._space.vectors
        shape = len(self.textures), COLUMNS + 2 * self._margin, self.parameters.eigenvectors
        self._features = np.zeros(shape, np.float32)
        for features, texture in zip(self._features, self.textures.values(), strict=True):
            features[self._margin : self._margin + COLUMNS] = self._space.project(texture.levels)


@cache
def _placements() -> Array:
    """Matrices (stretches, shifts, rows, rows) that move a column. Moving the eigenvectors instead is quicker."""
    rows = np.arange(ROWS)
    placed = (rows - STRETCH_CENTRE_ROW) * STRETCHES[:, None, None] + STRETCH_CENTRE_ROW + SHIFTS_ROWS[:, None]
    weights: Array = np.maximum(1 - np.abs(placed[..., None] - rows), 0).astype(np.float32)
    return weights
