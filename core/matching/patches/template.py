"""What is kept of a person: each capture's surface, from which any view is drawn in a fraction of a millisecond."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.frame import Array, Box
from core.head.face import Face
from core.matching.protocol import Template
from core.views.registration import RigidSurface
from core.views.rendering import HEAD_CENTRE_MM
from core.views.surface import Surface, surface_of

SURFACE_PX_PER_MM = 0.45  # the aligned face's own resolution
SMOOTHING_MM = 3.5  # a turned view shows depth noise as a ragged outline and wavy features
KEPT_RADIUS_MM = 105.0
STEPS_PER_MM = 100  # points are stored as 16-bit integers


def matching_surface(face: Face) -> Surface:
    return surface_of(face, px_per_mm=SURFACE_PX_PER_MM, smoothing_mm=SMOOTHING_MM)


def packed(captures: Sequence[Face]) -> dict[str, Array]:
    """The captures' surfaces, cut down to the face, as a template's entries."""
    template, facts = {}, []
    for number, capture in enumerate(captures):
        surface, pose = matching_surface(capture), capture.pose
        seen = surface.seen & (np.linalg.norm(surface.points_mm - HEAD_CENTRE_MM, axis=-1) < KEPT_RADIUS_MM)
        kept = Box.around(np.argwhere(seen)[:, ::-1]).slices if seen.any() else np.s_[:2, :2]
        steps = np.rint(surface.points_mm * seen[..., None] * STEPS_PER_MM)
        template[f"points {number}"] = steps[kept].astype(np.int16)
        template[f"colour {number}"], template[f"seen {number}"] = surface.colour[kept].copy(), seen[kept].copy()
        facts.append((pose.yaw_deg, pose.pitch_deg, pose.scale, surface.max_edge_mm, surface.estimated))
    return {**template, "facts": np.array(facts)}


@dataclass(frozen=True)
class StoredCapture:
    surface: Surface
    yaw_deg: float
    pitch_deg: float
    scale: float

    @cached_property
    def rigid_surface(self) -> RigidSurface:
        return RigidSurface(self.surface)


def nearest_capture(template: Template, yaw_deg: float) -> StoredCapture:
    return stored_capture(template, nearest_number(template, yaw_deg, 0.0))


def nearest_number(template: Template, yaw_deg: float, pitch_deg: float) -> int:
    """The number of the capture that was taken closest to a pose."""
    return int(np.linalg.norm(template["facts"][:, :2] - (yaw_deg, pitch_deg), axis=1).argmin())


def stored_capture(template: Template, number: int) -> StoredCapture:
    own_yaw_deg, own_pitch_deg, scale, max_edge_mm, estimated = template["facts"][number].tolist()
    points_mm = template[f"points {number}"].astype(np.float32) / STEPS_PER_MM
    surface = Surface(points_mm, template[f"colour {number}"], template[f"seen {number}"], max_edge_mm, bool(estimated))
    return StoredCapture(surface, own_yaw_deg, own_pitch_deg, scale)
