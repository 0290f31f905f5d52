"""The outcome of comparing a face with one person."""

from typing import NamedTuple

import numpy as np

from core.frame import Array
from core.head.face import Face
from core.matching.patches.description import Description
from core.matching.patches.template import SURFACE_PX_PER_MM, StoredCapture
from core.views.surface import MAX_SLOPE

CONDITIONS = (
    "constant",
    "yaw gap",
    "yaw gap squared",
    "pitch gap",
    "probe yaw",
    "probe entropy",
    "view entropy",
    "shared patches",
    "resolution",
    "both have depth",
)


class Comparison(NamedTuple):
    """`conditions` are what, besides who it is, makes a distance large or small."""

    distance: float
    view_yaw_deg: float
    conditions: Array


NO_COMPARISON = Comparison(np.inf, 0.0, np.zeros(len(CONDITIONS)))


def conditions_of(face: Face, probe: Description, capture: StoredCapture, view: Description) -> Array:
    """In the order of `CONDITIONS`, each of about unit size."""
    shared = probe.usable & view.usable
    yaw_gap = min(abs(face.pose.yaw_deg - capture.yaw_deg) / 90, 1.0)
    px_per_mm = min(face.px_per_mm, MAX_SLOPE / capture.surface.max_edge_mm)
    return np.array(
        [
            1.0,
            yaw_gap,
            yaw_gap**2,
            min(abs(face.pose.pitch_deg - capture.pitch_deg) / 45, 1.0),
            min(abs(face.pose.yaw_deg) / 90, 1.0),
            probe.entropies[shared].mean() - 3,
            view.entropies[shared].mean() - 3,
            shared.mean(),
            px_per_mm / SURFACE_PX_PER_MM,
            face.fitted_to_depth and not capture.surface.estimated,
        ]
    )
