"""A second opinion from depth: one frontal view with its measured shape, in 20 KB, compared as `cov+lbp` does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import scipy  # loads scipy.special on first use, which identifying a photograph never makes

from core.frame import Array
from core.head.face import HEAD_CENTRE_OFFSET_MM, Face, most_frontal
from core.matching.calibration import Calibration
from core.matching.calibration_files import SHIPPED, file_name, read_calibration
from core.matching.patches.parameters import parameters_for
from core.matching.patches.registered import RegisteredProbe
from core.matching.patches.template import StoredCapture, matching_surface
from core.matching.protocol import DETAIL, Template
from core.views.rendering import VIEW_DISTANCE_MM, render
from core.views.surface import MAX_SLOPE, Surface

PARAMETERS = parameters_for("cov+lbp", "tuned")
CANVAS = replace(PARAMETERS.canvas, width=68, height=72)  # with a margin for other poses
# Depth is stored in a byte, 0 for none, from a little before the mean nose's tip to the ears.
NEAREST_MM = VIEW_DISTANCE_MM - HEAD_CENTRE_OFFSET_MM - 15
STEP_MM = 0.5
MAX_TURN_DEG = 30.0  # a capture that is turned further shows too little of the far side
CAUTION = 2.0  # measured on RAP3DF: without it, more of the strangers whom the network confuses get a name
MIN_PAIR_SCORE = 0.01  # a z-score of -2; a spoilt depth picture must not count for more than that against anyone


def shape_of(captures: Sequence[Face]) -> dict[str, Array]:
    """Entries for a template; none unless a capture has depth and is about frontal."""
    capture = most_frontal([face for face in captures if face.fitted_to_depth] or captures)
    if not capture.fitted_to_depth or capture.off_frontal_deg > MAX_TURN_DEG:
        return {}
    surface = matching_surface(capture)
    view = render(surface, np.eye(3), CANVAS)
    steps = np.rint((view.depth_mm - NEAREST_MM) / STEP_MM)
    steps[(steps < 1) | (steps > 255)] = 0
    sizes = capture.pose.scale, max(surface.max_edge_mm, MAX_SLOPE * CANVAS.mm_per_px)
    return {DETAIL: np.dstack([view.colour, steps]).astype(np.uint8), "shape sizes": np.array(sizes)}


def shape_z_scores(probe: RegisteredProbe, templates: Mapping[str, Template], cohort: Array) -> dict[str, float]:
    """The z-score of each person's shape, unless too little of it is in sight. `cohort` is as in a `Likeness`."""
    likeness = probe.likeness_to(list(templates), lambda person: _unpacked(templates[person]), cohort)
    if not len(likeness.people):
        return {}
    pair_scores = np.maximum(_calibration().pair_scores_of(likeness), MIN_PAIR_SCORE)
    return dict(zip(likeness.people, (-scipy.special.ndtri_exp(-pair_scores * np.log(10))).tolist(), strict=True))


@cache
def _calibration() -> Calibration:
    return read_calibration(SHIPPED / file_name("cov+lbp/tuned")).with_caution(CAUTION)


def _unpacked(template: Template) -> StoredCapture:
    colour, steps = np.ascontiguousarray(template[DETAIL][..., :3]), template[DETAIL][..., 3]
    scale, max_edge_mm = template["shape sizes"].tolist()
    points_mm = CANVAS.deproject(NEAREST_MM + STEP_MM * steps, np.eye(3))
    return StoredCapture(Surface(points_mm, colour, steps > 0, max_edge_mm, estimated=False), 0, 0, scale)
