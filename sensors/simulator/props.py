"""The props of an attack: a printed sheet or a screen, and the hand that holds it."""

from functools import cache

import numpy as np

from core.frame import Array
from core.head.geometry import turn
from sensors.simulator.mesh import Mesh, ellipsoid

_HAND_COLOUR = (214, 164, 134)
# Centre and radii in mm, and lean in degrees: palm, forearm, thumb and fingers.
_HAND_PARTS = [
    ((0, 0, 0), (43, 50, 16), 0),
    ((0, 210, 14), (30, 200, 22), 0),
    ((-50, -6, -2), (11, 42, 11), -40),
    ((-34, -76, 0), (10, 52, 10), -9),
    ((-10, -84, 0), (10, 56, 10), -2),
    ((14, -79, 0), (10, 53, 10), 5),
    ((37, -60, 0), (9, 45, 9), 14),
]


def sheet(
    picture: Array,
    width_mm: float,
    *,
    bend_radius_mm: float = np.inf,
    bend_axis_deg: float = 0.0,
    luminous: bool = False,
    outline: Array | None = None,
) -> Mesh:
    """A picture centred on the origin and facing the lens.

    It is bent, without stretching, about an axis that leans `bend_axis_deg` from the vertical; a positive radius takes
    its edges away from the lens. `outline`, a mask of any size, cuts it to shape.
    """
    height_mm = width_mm * picture.shape[0] / picture.shape[1]
    rows, columns = (41, 41) if outline is None else outline.shape
    x, y = np.meshgrid(np.linspace(-0.5, 0.5, columns) * width_mm, np.linspace(-0.5, 0.5, rows) * height_mm)
    points = np.stack([x, y, np.zeros_like(x)], axis=-1)
    if np.isfinite(bend_radius_mm):
        lean = turn(0, 0, bend_axis_deg)
        points = points @ lean
        angle = points[..., 0] / bend_radius_mm
        points[..., 0], points[..., 2] = bend_radius_mm * np.sin(angle), bend_radius_mm * (1 - np.cos(angle))
        points = points @ lean.T
    return Mesh.from_grid(points, picture, gloss=10, luminous=luminous, keep=outline)


@cache
def hand() -> list[Mesh]:
    """An open hand, its palm at the origin."""
    skin = np.full((2, 2, 3), _HAND_COLOUR)
    ball = ellipsoid(np.zeros(3), np.ones(3))
    ball[..., ::2] /= np.linalg.norm(ball[..., ::2], axis=-1, keepdims=True) ** 0.6  # blunt ends, as fingers have
    return [
        Mesh.from_grid((ball * radii) @ turn(0, 0, lean).T + centre, skin, gloss=20)
        for centre, radii, lean in _HAND_PARTS
    ]
