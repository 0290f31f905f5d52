"""The distance between two aligned faces: Eq. 6, and the factors that the tuned preset adds to it."""

import cv2
import numpy as np

from core.frame import Array
from core.matching.patches.covariance import geodesic
from core.matching.patches.description import Description
from core.matching.patches.lbp import chi_square
from core.matching.patches.parameters import PatchParameters
from core.runtime.jit import compiled
from core.views.alignment import PATCH_STEP_PX

MIN_SHARED_PATCHES = 12
KEPT_SHARE = 0.6  # of the patches, when tuned: the rest are those that a smile, a shadow or hair has changed
# Three more factors for Eq. 6, each weighing about as much as one of the paper's descriptors.
LAMBDA_REDNESS = 16.0
LAMBDA_CORRELATION = 0.27
LAMBDA_SHAPE = 0.3
STRANGERS_REDNESS = 57.0  # the mean distance between two people, measured on the public sets
SHIFT_PX = 3
SHIFT_PENALTY = 0.01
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
    distance = np.sort(patches)[: int(np.ceil(KEPT_SHARE * len(patches)))].mean()
    if parameters.uses_lbp and parameters.uses_covariance:
        distance += _redness_distance(probe, view) / LAMBDA_REDNESS
        distance += np.log(max(1 - _correlation(probe, view), NEGLIGIBLE)) / LAMBDA_CORRELATION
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


def _redness_distance(probe: Description, view: Description) -> float:
    """The distance between the colour patterns. Two grey pictures would agree perfectly, so they count as strangers."""
    shared, one, other = probe.usable & view.usable, probe.redness_histograms, view.redness_histograms
    if one is None or other is None:
        return STRANGERS_REDNESS
    return float(chi_square(one[shared], other[shared]).mean())


def _shape_distance(probe: Description, view: Description) -> float:
    """A robust measure of the gap between the two surfaces, at their true sizes."""
    gap_mm = (probe.depth_mm - view.depth_mm)[probe.seen & view.seen]
    return float(np.log1p(np.square((gap_mm - np.median(gap_mm)) / SHAPE_TOLERANCE_MM)).mean())


def _correlation(probe: Description, view: Description) -> float:
    """The correlation of fine detail, whose places histograms forget. Each part of the face may shift a little."""
    shifted = cv2.copyMakeBorder(view.detail, SHIFT_PX, SHIFT_PX, SHIFT_PX, SHIFT_PX, cv2.BORDER_CONSTANT)
    products = _cell_products(probe.detail, shifted)
    offsets = np.arange(-SHIFT_PX, SHIFT_PX + 1) ** 2
    penalties = SHIFT_PENALTY * (offsets[:, None] + offsets).ravel()
    # Neighbouring cells and the whole face vote on each cell's shift, or strangers would find a fit for every cell.
    votes = cv2.blur(products, (3, 3), borderType=cv2.BORDER_REPLICATE) + products.mean(axis=(0, 1))
    chosen = np.take_along_axis(products, (votes - penalties).argmax(axis=-1)[..., None], axis=-1)
    both = probe.seen & view.seen
    energy = np.linalg.norm(probe.detail[both]) * np.linalg.norm(view.detail[both])
    return float(chosen.sum() * PATCH_STEP_PX**2 / max(float(energy), 1e-6))


@compiled
def _cell_products(picture: Array, padded: Array) -> Array:
    """The mean product over each cell of one step, for each shift: (cells, cells, shifts)."""
    cells, span = len(picture) // PATCH_STEP_PX, 2 * SHIFT_PX + 1
    products = np.zeros((cells, cells, span * span), np.float32)
    for y in range(len(picture)):
        for x in range(len(picture)):
            value, cell = picture[y, x] / PATCH_STEP_PX**2, products[y // PATCH_STEP_PX, x // PATCH_STEP_PX]
            for down in range(span):
                for across in range(span):
                    cell[down * span + across] += value * padded[y + down, x + across]
    return products
