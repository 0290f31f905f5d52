"""A whole head, and its view from any side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from core.frame import Array
from core.head.face import Face
from core.head.geometry import turn, yaw_of
from core.views.rendering import (
    HEAD_CENTRE_MM,
    PORTRAIT,
    VIEW_YAWS_DEG,
    Canvas,
    Origin,
    View,
    nearest_view_yaw_deg,
    render_views,
)
from core.views.whole.blank import CLAY, blank, draw_grid, normals_of
from core.views.whole.shape import fitted_radii, landmark_shifts
from core.views.whole.sighting import sightings_of
from core.views.whole.texture import painted, palette_of

PIVOT_MM = np.array([0.0, -30.0, 114.0])  # the middle of a head with its hair and neck
TOWARDS_LAMP = np.array([-0.3, -0.45, -0.84])  # in the viewer's axes
MEAN_PROFILE = "No depth: the profile is the mean head's"  # shown wherever an estimated head is


class Bust(Canvas):
    """A canvas on which the head turns about its own middle, and not about a point behind the nose."""

    def project(self, head_mm: Array, rotation: Array) -> Array:
        return super().project(head_mm + (HEAD_CENTRE_MM - PIVOT_MM).astype(head_mm.dtype), rotation)

    def finer(self, factor: float) -> Self:
        """The same field of view, in more pixels."""
        width, height = round(self.width * factor), round(self.height * factor)
        return replace(self, width=width, height=height, mm_per_px=self.mm_per_px / factor)


BUST = Bust(256, 288, PORTRAIT.mm_per_px)


@dataclass(frozen=True, eq=False)
class HeadView(View):
    """A view of the whole head. `seen_share` runs from 0, where it is filled in, to 255, where it was captured."""

    seen_share: Array

    @property
    def seen(self) -> Array:
        return self.seen_share > 127


@dataclass(frozen=True, eq=False)
class WholeHead:
    """A grid of vertices in head coordinates, laid out as the blank's are, and a texture that is stretched over it.

    For each vertex, from 0 to 1, `seen` is how well a capture showed it, and `pictured` adds what is mirrored from the
    other side. `estimated` means that no depth was measured.
    """

    points_mm: Array
    texture: Array
    seen: Array
    pictured: Array
    estimated: bool
    captured_yaws_deg: frozenset[float]

    @cached_property
    def normals(self) -> Array:
        return normals_of(self.points_mm)

    def view(self, rotation: Array, canvas: Canvas = BUST, *, clay: bool = False) -> HeadView:
        """Render the head. Only filled-in parts are shaded, as captures have their own light. `clay` has no texture."""
        vertices = canvas.project(self.points_mm, rotation)
        lit = np.maximum(self.normals @ (TOWARDS_LAMP @ rotation).astype(np.float32), 0)
        gain = 0.2 + 0.85 * lit if clay else 1 + (1 - self.pictured) * 0.55 * (lit - 0.9)
        colour, depth_mm = draw_grid(vertices, canvas, CLAY if clay else self.texture, gain)
        # The mask is soft, so half the resolution does, at a quarter of the cost.
        half = Canvas(canvas.width // 2, canvas.height // 2, 2 * canvas.mm_per_px)
        vertices[..., :2] = (vertices[..., :2] - 0.5) / 2
        shares = draw_grid(vertices, half, np.full_like(CLAY, 255), self.seen)[0][..., 0]
        seen_share = cv2.resize(shares, (canvas.width, canvas.height)) * (depth_mm > 0)
        yaw_deg = round(yaw_of(rotation), 6)
        return HeadView(colour, depth_mm, yaw_deg, self._origin(yaw_deg), canvas, seen_share)

    def _origin(self, yaw_deg: float) -> Origin:
        if abs(yaw_deg) <= 90 and nearest_view_yaw_deg(yaw_deg) in self.captured_yaws_deg:
            return "real"
        return "estimated" if self.estimated else "rendered"


def whole_head(captures: Sequence[Face]) -> WholeHead:
    """Build a head from one capture or a sweep, in any order, with or without depth."""
    sightings = sightings_of(captures)
    palette = palette_of(sightings[0])
    radius_mm, ear_mm = fitted_radii(sightings, palette.long_hair)
    shifts_mm = landmark_shifts(sightings[0])
    # The blank's ears are not where the person's are, so the pictures are projected onto the head without them.
    texture, seen, pictured = painted(sightings, blank().points(radius_mm) + shifts_mm, palette)
    return WholeHead(
        blank().points(radius_mm + ear_mm) + shifts_mm,
        texture,
        seen,
        pictured,
        estimated=not any(capture.fitted_to_depth for capture in captures),
        captured_yaws_deg=frozenset(nearest_view_yaw_deg(capture.pose.yaw_deg) for capture in captures),
    )


def views_of(captures: Sequence[Face], preset: str | None, canvas: Bust = BUST) -> Sequence[View]:
    """A view every 5°, for display: the whole head, or with the `paper` preset, the paper's own rendering."""
    if preset == "paper":
        return render_views(captures)
    head = whole_head(captures)
    return [head.view(turn(yaw_deg), canvas) for yaw_deg in VIEW_YAWS_DEG]
