"""The meshes of one person, in head coordinates."""

from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Array
from core.head.geometry import SKULL_CENTRE_MM
from core.head.model import NECK_ELEVATION_DEG, direction, mean_head
from core.views.whole.blank import ramp
from sensors.simulator.complexion import paint_face
from sensors.simulator.hair import hair_thickness_mm, loose_hair, paint_hair
from sensors.simulator.mesh import Mesh
from sensors.simulator.paint import bump, grain, tint
from sensors.simulator.person import HairStyle, SimulatedPerson
from sensors.simulator.shape import reshape

NECK_MM = np.array([0.0, 45.0, 124.0])  # where head and body stay joined

_STUMP_RADIUS_MM = 40.0
_MESH_SIZE = 96, 121
_TEXTURE_SIZE = 320, 480
_SKIN_GLOSS = 34.0

# Sections from inside the head down to the waist: y, half width, and z at the front and at the back.
_BODY_MM = np.array(
    [
        [10, 56, 80, 182],
        [60, 55, 66, 181],
        [95, 53, 73, 185],
        [118, 56, 82, 195],
        [134, 74, 82, 208],
        [150, 118, 76, 218],
        [168, 172, 66, 228],
        [195, 204, 54, 236],
        [250, 220, 36, 244],
        [340, 226, 24, 244],
        [800, 215, 40, 230],
    ]
)


class Figure(NamedTuple):
    head: list[Mesh]
    body: Mesh


@lru_cache(maxsize=16)
def figure_of(person: SimulatedPerson) -> Figure:
    ears = [] if person.traits.hair_style in (HairStyle.BOB, HairStyle.LONG) else _ears(person)
    return Figure([_head(person), *ears, *loose_hair(person)], _body(person))


@cache
def _mean_grid(rows: int, columns: int) -> Array:
    """The mean head, sampled most finely on the face, and closed underneath so that it can turn on the neck."""
    across = np.linspace(-1, 1, columns)
    azimuth = 180 * (0.42 * across + 0.58 * across**3)
    elevation = np.interp(np.linspace(0, 1, rows), [0, 0.17, 0.88, 0.98, 1], [-89.9, -36, 48, NECK_ELEVATION_DEG, 88])
    elevation = elevation[:, None]
    radius_mm = mean_head().radius_mm(azimuth, elevation)
    rays = direction(azimuth, elevation)
    _, y, z = np.moveaxis(SKULL_CENTRE_MM + radius_mm[..., None] * rays, -1, 0)
    behind_jaw = ramp(y, 10, 85) * ramp(z + 0.9 * (y - 50), 98, 142)
    to_stump_mm = _STUMP_RADIUS_MM - (NECK_MM[2] - SKULL_CENTRE_MM[2]) * np.cos(np.radians(azimuth))
    inside_neck_mm = to_stump_mm / np.cos(np.radians(elevation))
    radius_mm += behind_jaw * (np.minimum(inside_neck_mm, 100) - radius_mm)
    radius_mm[-1] = 80
    points: Array = SKULL_CENTRE_MM + radius_mm[..., None] * rays
    return points.astype(np.float32)


@cache
def _daylight() -> Array:
    """How much of the room's light reaches each texel: less in hollows and under the jaw."""
    points = _mean_grid(*_TEXTURE_SIZE)
    radius_mm = np.linalg.norm(points - SKULL_CENTRE_MM, axis=-1)
    hollow_mm = np.clip(cv2.GaussianBlur(radius_mm, (0, 0), 11) - radius_mm, -1, 4) * ramp(points[..., 1], 70, 50)
    daylight: Array = ((1 - 0.04 * hollow_mm) * _under_jaw(points))[..., None].astype(np.float32)
    return daylight


def _under_jaw(points_mm: Array) -> Array:
    """The chin's shadow, which falls alike on head and neck so as to hide their seam."""
    _, y, z = np.moveaxis(points_mm, -1, 0)
    return 1 - 0.27 * bump((y + 0.5 * (z - 80) - 88) / 30) * ramp(z, 40, 80) * ramp(z, 165, 100)


def _head(person: SimulatedPerson) -> Mesh:
    texels = _mean_grid(*_TEXTURE_SIZE)
    picture = paint_face(texels, person) * _daylight()
    paint_hair(picture, texels, person)
    points = _mean_grid(*_MESH_SIZE)
    outwards = (points - SKULL_CENTRE_MM) / np.linalg.norm(points - SKULL_CENTRE_MM, axis=-1, keepdims=True)
    points = points + hair_thickness_mm(points, person)[..., None] * outwards
    return Mesh.from_grid(reshape(points, person), picture, gloss=_SKIN_GLOSS)


def _ears(person: SimulatedPerson) -> list[Mesh]:
    """Each is a shallow dish with a rolled rim, hinged at its front edge. Rows run out to the rim and in behind it."""
    rng, skin = person.rng_for("ears"), person.traits.skin
    size, flare = rng.uniform(0.86, 1.04), rng.uniform(0.22, 0.52)
    ring = np.array([0.01, 0.2, 0.38, 0.52, 0.66, 0.8, 0.92, 1.0, 0.95, 0.6])[:, None]
    height_mm = np.array([-5, -4, -1, 2.5, 1.5, 1, 4, 1.5, -2, -16])[:, None]
    angle = np.linspace(-np.pi, np.pi, 25)
    down = 30 * size * ring * np.sin(angle)
    back = 16 * size * ring * np.cos(angle) * (1 - 0.22 * ring * np.sin(angle)) - 0.22 * down + 4 * ring
    out = 75 + height_mm + flare * (back + 10) - 0.08 * down
    right = np.stack([out, down - 9, back + 119], axis=-1)
    hollows = np.array([0.5, 0.42, 0.3, 0.04, 0.1, 0.3, 0.02, 0.03, 0.08, 0.2])[:, None]
    # The folds fade out into the lobe and the cheek.
    hollows = hollows * (1 - ramp(ring, 0.3, 0.55) * np.maximum(ramp(down, 8, 18), ramp(back, -2, -9)))
    texture = (skin * (0.98, 0.93, 0.92) * (1 - hollows[..., None] * (0.85, 1, 1)))[:, ::-1]
    sides = (right[:, ::-1], texture), (right * (-1, 1, 1), texture[:, ::-1])
    return [Mesh.from_grid(reshape(ear, person), picture, gloss=_SKIN_GLOSS) for ear, picture in sides]


def _body(person: SimulatedPerson) -> Mesh:
    rng, traits = person.rng_for("body"), person.traits
    build = rng.uniform(1.0, 1.08) if traits.is_masculine else rng.uniform(0.88, 0.96)

    def grid(rows: int, columns: int) -> Array:
        steps = np.linspace(0, len(_BODY_MM) - 1, rows)
        sections = np.column_stack([np.interp(steps, np.arange(len(_BODY_MM)), column) for column in _BODY_MM.T])
        y, half_width, front, back = cv2.GaussianBlur(sections, (1, 0), 0, sigmaY=rows / 30).T[..., None]
        angle = np.linspace(-np.pi, np.pi, columns)
        x, z = build * half_width * np.sin(angle), (front + back - (back - front) * np.cos(angle)) / 2
        return np.stack(np.broadcast_arrays(x, y, z), axis=-1)

    texels = grid(160, 256)
    x, y, z = np.moveaxis(texels, -1, 0)
    picture = traits.skin * (_under_jaw(texels) * (0.98 + 0.012 * grain(rng, x.shape)))[..., None]
    below_collar = y - 128 - rng.uniform(22, 50) * ramp(z, 150, 70) * bump(x / 62)
    cloth = 1 + 0.02 * grain(rng, x.shape) + 0.035 * grain(rng, x.shape, 50, 7) - 0.2 * ramp(below_collar, 10, 7)
    cloth -= 0.3 * bump((np.abs(x) - 165 * build) / 7) * ramp(y, 230, 320)
    tint(picture, traits.shirt * cloth[..., None], ramp(below_collar, -1, 1))
    return Mesh.from_grid(grid(31, 41), picture)
