"""The outcome of comparing a face with one person, and with a gallery."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.head.checks.quality import Quality
from core.matching.patches.probe import PatchProbe
from core.matching.patches.template import SURFACE_PX_PER_MM, StoredCapture
from core.matching.protocol import Likeness

CAPTURE_STEP_DEG = 30  # a capture's angles are rounded, or the few degrees between frontal ones would reorder people
USUAL_ENTROPY = 3.0


class Comparison(NamedTuple):
    """A probe's distance to one person, with the `conditions` that also move it. The first is the gap in yaw."""

    distance: float
    view_yaw_deg: float
    conditions: Sequence[float]
    pose_gap_deg: float = np.inf  # as in a `Likeness`


def likeness_of(people: Sequence[str], comparisons: Sequence[Comparison], cohort: Array) -> Likeness:
    """Gathers comparisons into a `Likeness`, without the people of whom the probe shows too little.

    It adds one condition: how much nearer to the probe's yaw a person was captured than the cohort was. Any two faces
    are more alike from the same side, so that person stands out from the cohort even before a stranger.
    """
    made = [place for place, each in enumerate(comparisons) if np.isfinite(each.distance)]
    if not made:
        return Likeness([], np.zeros(0), np.zeros((0, 0)), np.zeros(0), np.zeros(0))
    distances, views_deg, conditions, gaps_deg = map(np.array, zip(*(comparisons[at] for at in made), strict=True))
    advantage = np.maximum(np.average(conditions[:, 0], weights=cohort[made]) - conditions[:, 0], 0)
    conditions = np.column_stack([conditions, advantage])
    compared = [people[place] for place in made]
    return Likeness(compared, -distances, conditions, cohort[made], views_deg, pose_gaps_deg=gaps_deg)


def comparison(probe: PatchProbe, capture: StoredCapture, distance: float, view_yaw_deg: float) -> Comparison:
    """A distance with its conditions, each of about unit size."""
    if np.isinf(distance):
        return Comparison(distance, view_yaw_deg, ())
    pose, with_depth = probe.face.pose, probe.shares_depth_with(capture)
    yaw_gap = min(abs(pose.yaw_deg - _rounded(capture.yaw_deg)) / 90, 1.0)
    resolution = min(probe.face.px_per_mm / SURFACE_PX_PER_MM, 1.0)
    conditions = (
        yaw_gap,
        yaw_gap**2,
        min(abs(pose.pitch_deg - _rounded(capture.pitch_deg)) / 45, 1.0),
        min(abs(pose.yaw_deg) / 90, 1.0),
        probe.picture_for(capture).entropy - USUAL_ENTROPY,
        resolution,
        Quality.of(probe.face).poorness,
        with_depth,
        with_depth * yaw_gap,
        with_depth * resolution,
    )
    by_shape = with_depth and probe.parameters.has_added_factors  # which no light misleads
    return Comparison(distance, view_yaw_deg, conditions, np.inf if by_shape else 90 * yaw_gap)


def _rounded(angle_deg: float) -> float:
    return round(angle_deg / CAPTURE_STEP_DEG) * CAPTURE_STEP_DEG
