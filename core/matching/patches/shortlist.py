"""A quick first pass over everybody, by a sketch of their patches in one of a few fixed views."""

from collections.abc import Sequence

import numpy as np

from core.frame import Array
from core.head.geometry import turn
from core.matching.patches.covariance import logarithms
from core.matching.patches.description import Description
from core.matching.patches.distance import KEPT_SHARE, MIN_SHARED_PATCHES
from core.matching.patches.parameters import parameters_for
from core.matching.patches.registered import TURNED_BACK
from core.matching.patches.template import nearest_capture
from core.matching.protocol import Template
from core.runtime.jit import compiled
from core.views.surface import Surface

PARAMETERS = parameters_for("cov+lbp", "tuned")
INDEX_YAWS_DEG = np.array([-60, -30, 0, 30, 60])
COHORT_SLICES = 3
# Each fits a signed byte. The paper's two descriptors then move impostors' distances equally, and redness half as much.
LBP_SCALE, REDNESS_SCALE, COVARIANCE_SCALE = 10.0, 4.7, 18.0
FAR = 1e9


def index_entry(template: Template) -> Array:
    return np.array([_sketch(nearest_capture(template, yaw).surface, yaw) for yaw in INDEX_YAWS_DEG])


def likeliest_first(surface: Surface, yaw_deg: float, entries: Sequence[Array]) -> Array:
    """The order of `entries` by their likeness to a probe."""
    view = int(np.abs(INDEX_YAWS_DEG - (1 - TURNED_BACK) * yaw_deg).argmin())
    probe = _sketch(surface, INDEX_YAWS_DEG[view])
    return np.argsort([_sketch_distance(probe, entry[view]) for entry in entries], kind="stable")


def standing_for(people: int, shortlist: int) -> Array:
    """Cohort weights for people in ranked order: 1 on the shortlist; past it, one person stands for each slice."""
    weights = (np.arange(people) < shortlist).astype(float)
    for places in np.array_split(np.arange(shortlist, people), COHORT_SLICES):
        weights[places[len(places) // 2 :][:1]] = len(places)
    return weights


def _sketch(surface: Surface, yaw_deg: float) -> Array:
    """A row for each patch: whether it is usable, its histograms' square roots, and its covariance's logarithm."""
    view = Description.of(surface, turn(yaw_deg), PARAMETERS)
    redness = view.histograms if view.redness_histograms is None else view.redness_histograms
    roots = LBP_SCALE * np.sqrt(view.histograms), REDNESS_SCALE * np.sqrt(redness)
    rows = np.column_stack([view.usable, *roots, COVARIANCE_SCALE * logarithms(view.covariances)])
    sketch: Array = np.rint(rows).clip(-127, 127).astype(np.int8)
    return sketch


@compiled
def _sketch_distance(one: Array, other: Array) -> float:
    """The mean squared distance over the patches that agree best, of those that both show."""
    distances, shared = np.empty(len(one), np.int32), 0
    for patch in range(len(one)):
        if one[patch, 0] and other[patch, 0]:
            squares = np.int32(0)
            for index in range(one.shape[1]):
                gap = np.int16(one[patch, index]) - np.int16(other[patch, index])
                squares = np.int32(squares + np.int32(gap) * np.int32(gap))
            distances[shared], shared = squares, shared + 1
    if shared < MIN_SHARED_PATCHES:
        return FAR
    kept = int(KEPT_SHARE * shared)
    return float(np.partition(distances[:shared], kept)[:kept].mean())
