"""The distance between two aligned faces: Eq. 6, and the factors that the tuned preset adds to it."""

import cv2
import numpy as np

from core.frame import Array
from core.matching.patches.cells import cell_distance
from core.matching.patches.covariance import geodesic
from core.matching.patches.description import Description
from core.matching.patches.lbp import chi_square
from core.matching.patches.parameters import PatchParameters
from core.runtime.jit import compiled
from core.views.alignment import PATCH_STEP_PX

MIN_SHARED_PATCHES = 12
KEPT_SHARE = 0.6  # of the patches, when tuned: the rest are those that a smile, a shadow or hair has changed
KEPT_SURFACE_SHARE = 0.8  # the rest is what an open mouth or hair has moved
# Three more factors for Eq. 6, with weights measured on the public sets.
LAMBDA_CELLS = 0.13
LAMBDA_DIRECTIONS = 0.09
LAMBDA_SHAPE = 0.3
SHIFT_PX = 3
SHIFT_PENALTY = 0.02
SHAPE_TOLERANCE_MM = 2.0
NEGLIGIBLE = 0.05


def face_distance(
    probe: Description, view: Description, parameters: PatchParameters, *, shape: Description | None = None
) -> float:
    """−ln(P / A) of Eq. 6 over the patches that both show; infinite if those are too few to go by.

    `shape` is the view whose depth is compared, where both sides have measured depth.
    """
    if (probe.usable & view.usable).sum() < MIN_SHARED_PATCHES:
        return np.inf
    patches = patch_distances(probe, view, parameters)
    if not parameters.tuned:
        return float(patches.mean())
    distance = _mean_of_least(patches)
    if parameters.has_added_factors:
        distance += np.log(max(cell_distance(probe.cells.vectors, view.cells.vectors), NEGLIGIBLE)) / LAMBDA_CELLS
        distance += np.log(max(_direction_distance(probe, view), NEGLIGIBLE)) / LAMBDA_DIRECTIONS
        if shape is not None and (probe.seen & shape.seen).any():
            distance += np.log(max(_shape_distance(probe, shape), NEGLIGIBLE)) / LAMBDA_SHAPE
    return float(distance)


def patch_distances(probe: Description, view: Description, parameters: PatchParameters) -> Array:
    """Eq. 6's exponent for each patch that both show."""
    shared = probe.usable & view.usable
    patches = np.zeros(shared.sum())
    if parameters.uses_covariance:
        patches += geodesic(probe.whiteners[shared], view.covariances[shared]) / parameters.lambda_covariance
    if parameters.uses_lbp:
        patches += chi_square(probe.histograms[shared], view.histograms[shared]) / parameters.lambda_lbp
    return patches


def _mean_of_least(distances: Array, share: float = KEPT_SHARE) -> float:
    return float(np.sort(distances)[: int(np.ceil(share * len(distances)))].mean())


def _shape_distance(probe: Description, view: Description) -> float:
    """A robust measure of the gap between the two surfaces, at their true sizes."""
    gap_mm = (probe.depth_mm - view.depth_mm)[probe.seen & view.seen]
    return _mean_of_least(np.log1p(np.square((gap_mm - np.median(gap_mm)) / SHAPE_TOLERANCE_MM)), KEPT_SURFACE_SHARE)


def _direction_distance(probe: Description, view: Description) -> float:
    """How far the gradients' directions disagree (Tzimiropoulos et al. 2012). Histograms forget where they lie.

    Each cell of the face may shift a little, and the patches that agree best count.
    """
    shifted = cv2.copyMakeBorder(view.directions, SHIFT_PX, SHIFT_PX, SHIFT_PX, SHIFT_PX, cv2.BORDER_CONSTANT)
    cosines = _cell_products(probe.directions, shifted)
    offsets = np.arange(-SHIFT_PX, SHIFT_PX + 1) ** 2
    penalties = SHIFT_PENALTY * (offsets[:, None] + offsets).ravel()
    # Neighbouring cells and the whole face vote on each cell's shift, or strangers would find a fit for every cell.
    votes = cv2.blur(cosines, (3, 3), borderType=cv2.BORDER_REPLICATE) + cosines.mean(axis=(0, 1))
    chosen = np.take_along_axis(cosines, (votes - penalties).argmax(axis=-1)[..., None], axis=-1)[..., 0]
    shown = cv2.resize((probe.inside & view.inside).astype(np.float32), chosen.shape, interpolation=cv2.INTER_AREA)
    sums, shares = (cv2.blur(cells, (2, 2))[1:, 1:].ravel() for cells in (chosen, shown))  # a patch is 2x2 cells
    shared = probe.usable & view.usable
    return _mean_of_least(1 - sums[shared] / np.maximum(shares[shared], NEGLIGIBLE))


@compiled
def _cell_products(vectors: Array, padded: Array) -> Array:
    """The mean dot product over each cell of one step, for each shift: (cells, cells, shifts)."""
    cells, span = len(vectors) // PATCH_STEP_PX, 2 * SHIFT_PX + 1
    products = np.zeros((cells, cells, span * span), np.float32)
    for y in range(len(vectors)):
        for x in range(len(vectors)):
            first, second, cell = vectors[y, x, 0], vectors[y, x, 1], products[y // PATCH_STEP_PX, x // PATCH_STEP_PX]
            for down in range(span):
                row = padded[y + down]
                for across in range(span):
                    cell[down * span + across] += first * row[x + across, 0] + second * row[x + across, 1]
    return products / np.float32(PATCH_STEP_PX**2)
