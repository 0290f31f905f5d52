"""The outcome of comparing a face with one person, and with a gallery."""

from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.matching.patches.probe import Probe
from core.matching.patches.template import SURFACE_PX_PER_MM, StoredCapture

CAPTURE_YAW_STEP_DEG = 30
CONDITIONS = (
    "constant",
    "yaw gap",
    "yaw gap squared",
    "probe pitch",
    "probe yaw",
    "probe entropy",
    "resolution",
    "both have depth",
)


class Comparison(NamedTuple):
    """`conditions` are what, besides who it is, makes a distance large or small."""

    distance: float
    view_yaw_deg: float
    conditions: Array


NO_COMPARISON = Comparison(np.inf, 0.0, np.zeros(len(CONDITIONS)))


class Search(NamedTuple):
    """People, their comparisons, and how many of the gallery's people each comparison stands for."""

    people: list[str]
    comparisons: list[Comparison]
    cohort: Array


def comparison(probe: Probe, capture: StoredCapture, distance: float, view_yaw_deg: float) -> Comparison:
    """With its conditions in the order of `CONDITIONS`, each of about unit size."""
    if np.isinf(distance):
        return NO_COMPARISON
    pose = probe.face.pose
    # Rounded, or the few degrees by which frontal captures differ would reorder people.
    capture_yaw_deg = round(capture.yaw_deg / CAPTURE_YAW_STEP_DEG) * CAPTURE_YAW_STEP_DEG
    yaw_gap = min(abs(pose.yaw_deg - capture_yaw_deg) / 90, 1.0)
    conditions = (
        1.0,
        yaw_gap,
        yaw_gap**2,
        min(abs(pose.pitch_deg) / 45, 1.0),
        min(abs(pose.yaw_deg) / 90, 1.0),
        probe.turned_towards(capture.yaw_deg)[1].entropy - 3,
        min(probe.face.px_per_mm / SURFACE_PX_PER_MM, 1.0),
        probe.shares_depth_with(capture),
    )
    return Comparison(distance, view_yaw_deg, np.array(conditions))
