"""The tuned comparison: a person's own surface, laid on the probe's depth and drawn at the probe's pose."""

from dataclasses import replace

import cv2
import numpy as np

from core.frame import Array
from core.head.depth import DepthMap
from core.head.face import Face
from core.head.pose import turn
from core.jit import compiled
from core.matching.patches.comparison import NO_COMPARISON, Comparison, conditions_of
from core.matching.patches.description import NORMALISED_GREY_LEVELS, Description, patch_distance
from core.matching.patches.lbp import chi_square
from core.matching.patches.nudge import nudge_onto
from core.matching.patches.recipe import Recipe
from core.matching.patches.template import matching_surface, nearest_capture
from core.matching.protocol import Template
from core.views.alignment import ALIGNED, PATCH_STEP_PX
from core.views.registration import registered_points
from core.views.rendering import nearest_view_yaw_deg, render
from core.views.surface import Surface

# The probe is turned back a little towards the capture, which shares the stretching between the two pictures.
TURNED_BACK = 0.3
TURN_STEP_DEG = 10
CANVAS = replace(ALIGNED, drop_px=6)  # more forehead and less chin, which moves
# Three more factors for Eq. 6, each with about the say of one of the paper's descriptors.
LAMBDA_REDNESS = 23.0
LAMBDA_CORRELATION = 0.4
LAMBDA_SHAPE = 0.3
SHIFT_PX = 3
SHIFT_PENALTY = 0.01
SHAPE_TOLERANCE_MM = 2.0
NEGLIGIBLE = 0.05


class RegisteredProbe:
    def __init__(self, face: Face, recipe: Recipe) -> None:
        self._face, self._recipe, self.surface = face, recipe, matching_surface(face)
        self._depth = DepthMap.around(face.frame, face.pose.skull_centre_mm) if face.fitted_to_depth else None
        self._views: dict[int, tuple[Array, Description]] = {}

    def compare(self, template: Template) -> Comparison:
        pose = self._face.pose
        capture = nearest_capture(template, pose.yaw_deg, pose.pitch_deg)
        rotation, probe = self._turned(round(TURNED_BACK * (capture.yaw_deg - pose.yaw_deg) / TURN_STEP_DEG))
        points_mm, with_shape = capture.surface.points_mm, False
        if self._depth is not None and not capture.surface.estimated:
            points_mm = registered_points(capture.surface, self._depth, replace(pose, scale=capture.scale), onto=pose)
            with_shape = True
        vertices = CANVAS.project(points_mm, rotation)
        laid_on = self._drawn(capture.surface, vertices)
        vertices[..., :2] = cv2.transform(vertices[..., :2], nudge_onto(probe, laid_on))
        view = self._drawn(capture.surface, vertices)
        distance = patch_distance(probe, view, self._recipe)
        if np.isinf(distance):
            return NO_COMPARISON
        if self._recipe.uses_lbp and self._recipe.uses_covariance:
            distance += redness_distance(probe, view) / LAMBDA_REDNESS
            distance += np.log(max(1 - correlation(probe, view), NEGLIGIBLE)) / LAMBDA_CORRELATION
            if with_shape and (probe.seen & laid_on.seen).any():
                distance += np.log(max(shape_distance(probe, laid_on), NEGLIGIBLE)) / LAMBDA_SHAPE
        return Comparison(distance, nearest_view_yaw_deg(pose.yaw_deg), conditions_of(self._face, probe, capture))

    def _drawn(self, surface: Surface, vertices: Array) -> Description:
        return Description(*surface.draw(vertices, CANVAS.width, CANVAS.height), self._recipe)

    def _turned(self, steps: int) -> tuple[Array, Description]:
        if steps not in self._views:
            rotation = turn(self._face.pose.yaw_deg + steps * TURN_STEP_DEG, self._face.pose.pitch_deg)
            view = render(self.surface, rotation, CANVAS)
            self._views[steps] = rotation, Description(view.colour, view.depth_mm, self._recipe)
        return self._views[steps]


def redness_distance(probe: Description, view: Description) -> float:
    """Two grey pictures would agree perfectly, so where colour is missing, brightness stands in for it."""
    shared, one, other = probe.usable & view.usable, probe.redness_histograms, view.redness_histograms
    if one is None or other is None:
        one, other = probe.histograms, view.histograms
    return float(chi_square(one[shared], other[shared]).mean())


def shape_distance(probe: Description, view: Description) -> float:
    """A robust measure of the gap between the two surfaces, at their true sizes."""
    gap_mm = (probe.depth_mm - view.depth_mm)[probe.seen & view.seen]
    return float(np.log1p(np.square((gap_mm - np.median(gap_mm)) / SHAPE_TOLERANCE_MM)).mean())


def correlation(probe: Description, view: Description) -> float:
    """Of the two pictures, where each part of the face may shift a little. Histograms forget where things are."""
    shifted = cv2.copyMakeBorder(view.grey, SHIFT_PX, SHIFT_PX, SHIFT_PX, SHIFT_PX, cv2.BORDER_CONSTANT)
    products = _cell_products(probe.grey, shifted) / NORMALISED_GREY_LEVELS**2
    offsets = np.arange(-SHIFT_PX, SHIFT_PX + 1) ** 2
    penalties = SHIFT_PENALTY * (offsets[:, None] + offsets).ravel()
    # Neighbouring cells and the whole face vote on each cell's shift, or strangers would find a fit for every cell.
    votes = cv2.blur(products, (3, 3), borderType=cv2.BORDER_REPLICATE) + products.mean(axis=(0, 1))
    chosen = np.take_along_axis(products, (votes - penalties).argmax(axis=-1)[..., None], axis=-1)
    both = probe.seen & view.seen
    energy = np.sqrt(np.square(probe.grey[both]).sum() * np.square(view.grey[both]).sum()) / NORMALISED_GREY_LEVELS**2
    return float(chosen.sum() * PATCH_STEP_PX**2 / max(energy, 1e-6))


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
