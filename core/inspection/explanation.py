"""Explains a match or a miss, using the two papers' methods.

Both can point at places on the face, which a network cannot, so they give the explanation whichever method decides.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Array
from core.head.face import Face
from core.head.geometry import turn
from core.inspection.display import colour_scale, probe_picture, upright_rotation
from core.matching.p2ca import Explanation, P2caMatcher
from core.matching.patches.covariance import geodesic
from core.matching.patches.description import Description
from core.matching.patches.distance import face_distance
from core.matching.patches.lbp import chi_square
from core.matching.patches.nudge import nudge_onto
from core.matching.patches.parameters import parameters_for
from core.matching.patches.template import matching_surface
from core.views.alignment import FACE_SIZE_PX, PATCH_STEP_PX, PATCHES_ACROSS
from core.views.cylinder import colour_texture
from core.views.rendering import VIEW_YAWS_DEG, Canvas
from core.views.surface import Surface
from core.views.whole.head import WholeHead, whole_head

PARAMETERS = parameters_for("cov+lbp", "tuned")
HEAT_ZOOM = 4
HEAT_SCALE = colour_scale(cv2.COLORMAP_INFERNO)[::-1].copy()
# The median patch measured 4 to 11 for the same person and 12 to 16 for another, on the simulator and London.
HEAT_RANGE = (4.0, 19.0)


class Subject:
    """An enrolled person under inspection. Their head, texture and views are made on first use, and cached."""

    def __init__(self, captures: Sequence[Face]) -> None:
        self._captures = captures

    @cached_property
    def head(self) -> WholeHead:
        return whole_head(self._captures)

    @cached_property
    def texture(self) -> Array:
        """P²CA's 180° texture, in colour."""
        return colour_texture(self._captures)

    def likeness_by_yaw(self, probe: Description) -> Array:
        """The negated distance to each 5° view; NaN where the two show too little of the same skin."""
        distances = np.array([face_distance(probe, view, PARAMETERS) for view in self._views])
        return np.where(np.isfinite(distances), -distances, np.nan)

    def patch_grid(self, face: Face, probe: Description) -> Array:
        """Each patch's distance to this person in the face's own pose, as a square; NaN where either is hidden."""
        surface = self._surface_near(face.pose.yaw_deg)
        vertices, nudge = PARAMETERS.canvas.project(surface.points_mm, upright_rotation(face)), np.eye(3, 4)
        nudge[:2, [0, 1, 3]] = nudge_onto(probe, Description.drawn(surface, vertices, PARAMETERS))
        view = Description.drawn(surface, cv2.transform(vertices, nudge), PARAMETERS)
        distances = geodesic(probe.whiteners, view.covariances) / PARAMETERS.lambda_covariance
        distances += chi_square(probe.histograms, view.histograms) / PARAMETERS.lambda_lbp
        return np.where(probe.usable & view.usable, distances, np.nan).reshape(PATCHES_ACROSS, -1)

    def window(self, face: Face) -> Explanation | None:
        """Where the face fits the 180° texture best."""
        return self._p2ca.explain(face, "")

    def _surface_near(self, yaw_deg: float) -> Surface:
        return self._surfaces[int(np.argmin([abs(capture.pose.yaw_deg - yaw_deg) for capture in self._captures]))]

    @cached_property
    def _surfaces(self) -> list[Surface]:
        return [matching_surface(capture) for capture in self._captures]

    @cached_property
    def _views(self) -> list[Description]:
        return [Description.of(self._surface_near(yaw_deg), turn(yaw_deg), PARAMETERS) for yaw_deg in VIEW_YAWS_DEG]

    @cached_property
    def _p2ca(self) -> P2caMatcher:
        matcher = P2caMatcher("tuned")
        matcher.update({"": matcher.describe(self._captures)})
        return matcher


class Reasons(NamedTuple):
    """Explains a match. `likeness` has a curve over `VIEW_YAWS_DEG` by id; the rest is for the chosen person."""

    likeness: dict[str, Array]
    patch_distances: Array
    heat_map: Array
    window: Explanation | None


def reasons_for(face: Face, subjects: Mapping[str, Subject], chosen_id: str) -> Reasons:
    surface = matching_surface(face)
    level, posed = (Description.of(surface, r, PARAMETERS) for r in (turn(face.pose.yaw_deg), upright_rotation(face)))
    distances = subjects[chosen_id].patch_grid(face, posed)
    likeness = {person_id: subject.likeness_by_yaw(level) for person_id, subject in subjects.items()}
    return Reasons(likeness, distances, _heat_map(face, distances), subjects[chosen_id].window(face))


def _heat_map(face: Face, distances: Array) -> Array:
    """The face in grey, under a square of colour at the middle of each patch that was compared."""
    side_px, step_px, aligned = FACE_SIZE_PX * HEAT_ZOOM, PATCH_STEP_PX * HEAT_ZOOM, PARAMETERS.canvas
    canvas = Canvas(side_px, side_px, aligned.mm_per_px / HEAT_ZOOM, aligned.drop_px * HEAT_ZOOM)
    picture = np.dstack([cv2.cvtColor(probe_picture(face, canvas, (0, 0, 0)), cv2.COLOR_RGB2GRAY)] * 3)
    cells = np.pad(np.kron(distances, np.ones((step_px, step_px))), step_px // 2, constant_values=np.nan)
    compared = np.isfinite(cells)
    heat = HEAT_SCALE[np.interp(cells[compared], HEAT_RANGE, (0, 255)).astype(int), 0]
    picture[compared] = 0.4 * picture[compared] + 0.6 * heat
    return picture
