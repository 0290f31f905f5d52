"""The outcome of comparing a face with one person."""

from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.head.face import Face
from core.matching.patches.description import Description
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


def conditions_of(face: Face, probe: Description, capture: StoredCapture) -> Array:
    """In the order of `CONDITIONS`, each of about unit size."""
    # Rounded, or the few degrees by which frontal captures differ would reorder people.
    capture_yaw_deg = round(capture.yaw_deg / CAPTURE_YAW_STEP_DEG) * CAPTURE_YAW_STEP_DEG
    yaw_gap = min(abs(face.pose.yaw_deg - capture_yaw_deg) / 90, 1.0)
    return np.array(
        [
            1.0,
            yaw_gap,
            yaw_gap**2,
            min(abs(face.pose.pitch_deg) / 45, 1.0),
            min(abs(face.pose.yaw_deg) / 90, 1.0),
            probe.entropies[probe.usable].mean() - 3,
            min(face.px_per_mm / SURFACE_PX_PER_MM, 1.0),
            face.fitted_to_depth and not capture.surface.estimated,
        ]
    )
