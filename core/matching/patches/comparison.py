"""The outcome of comparing a face with one person, and with a gallery."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.head.checks.quality import Quality
from core.matching.patches.probe import PatchProbe
from core.matching.patches.template import SURFACE_PX_PER_MM, StoredCapture
from core.matching.protocol import Likeness

CAPTURE_YAW_STEP_DEG = 30
CONDITIONS = (
    "yaw gap",
    "yaw gap squared",
    "probe pitch",
    "probe yaw",
    "probe entropy",
    "resolution",
    "both have depth",
    "probe poorness",
)


class Comparison(NamedTuple):
    """`conditions` are what, besides who it is, makes a distance large or small."""

    distance: float
    view_yaw_deg: float
    conditions: Array


NO_COMPARISON = Comparison(np.inf, 0.0, np.zeros(len(CONDITIONS)))


def likeness_of(people: Sequence[str], comparisons: Sequence[Comparison], cohort: Array) -> Likeness:
    """Without the people of whom the probe shows too little."""
    made = [place for place, each in enumerate(comparisons) if np.isfinite(each.distance)]
    return Likeness(
        people=[people[place] for place in made],
        values=np.array([-comparisons[place].distance for place in made]),
        conditions=np.reshape([comparisons[place].conditions for place in made], (-1, len(CONDITIONS))),
        cohort=cohort[made],
        view_yaws_deg=np.array([comparisons[place].view_yaw_deg for place in made]),
    )


def comparison(probe: PatchProbe, capture: StoredCapture, distance: float, view_yaw_deg: float) -> Comparison:
    """With its conditions in the order of `CONDITIONS`, each of about unit size."""
    if np.isinf(distance):
        return NO_COMPARISON
    pose = probe.face.pose
    # Rounded, or the few degrees by which frontal captures differ would reorder people.
    capture_yaw_deg = round(capture.yaw_deg / CAPTURE_YAW_STEP_DEG) * CAPTURE_YAW_STEP_DEG
    yaw_gap = min(abs(pose.yaw_deg - capture_yaw_deg) / 90, 1.0)
    conditions = (
        yaw_gap,
        yaw_gap**2,
        min(abs(pose.pitch_deg) / 45, 1.0),
        min(abs(pose.yaw_deg) / 90, 1.0),
        probe.turned_towards(capture.yaw_deg)[1].entropy - 3,
        min(probe.face.px_per_mm / SURFACE_PX_PER_MM, 1.0),
        probe.shares_depth_with(capture),
        Quality.of(probe.face).poorness,
    )
    return Comparison(distance, view_yaw_deg, np.array(conditions))
