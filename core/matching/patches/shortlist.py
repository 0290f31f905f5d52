"""A quick first pass over everybody, by their cells' vectors in one of a few fixed views."""

from collections.abc import Sequence

import numpy as np

from core.frame import Array
from core.head.geometry import turn
from core.matching.patches.cells import cell_distance
from core.matching.patches.description import Description
from core.matching.patches.parameters import parameters_for
from core.matching.patches.registered import TURNED_BACK
from core.matching.patches.template import nearest_capture
from core.matching.protocol import Template
from core.views.surface import Surface

PARAMETERS = parameters_for("cov+lbp", "tuned")
INDEX_YAWS_DEG = np.array([-60, -30, 0, 30, 60])
COHORT_SLICES = 3


def index_entry(template: Template) -> Array:
    return np.array([_cells_at(nearest_capture(template, yaw).surface, yaw) for yaw in INDEX_YAWS_DEG])


def likeliest_first(surface: Surface, yaw_deg: float, entries: Sequence[Array]) -> Array:
    """The order of `entries` by their likeness to a probe."""
    view = int(np.abs(INDEX_YAWS_DEG - (1 - TURNED_BACK) * yaw_deg).argmin())
    probe = _cells_at(surface, INDEX_YAWS_DEG[view])
    return np.argsort([cell_distance(probe, entry[view]) for entry in entries], kind="stable")


def standing_for(people: int, shortlist: int) -> Array:
    """Cohort weights for people in ranked order: 1 on the shortlist; past it, one person stands for each slice."""
    weights = (np.arange(people) < shortlist).astype(float)
    for places in np.array_split(np.arange(shortlist, people), COHORT_SLICES):
        weights[places[len(places) // 2 :][:1]] = len(places)
    return weights


def _cells_at(surface: Surface, yaw_deg: float) -> Array:
    return Description.of(surface, turn(yaw_deg), PARAMETERS).cells.vectors
