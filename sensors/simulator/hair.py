"""Hair: a layer over the scalp, and for some styles a bun or a curtain that hangs past the ears."""

import numpy as np

from core.frame import Array
from core.head.geometry import SKULL_CENTRE_MM
from core.head.model import bearing_deg, direction, mean_head
from core.views.whole.blank import ramp
from sensors.simulator.mesh import Mesh, ellipsoid
from sensors.simulator.paint import bump, grain, tint
from sensors.simulator.person import HairStyle, SimulatedPerson
from sensors.simulator.shape import reshape

_THICKNESS_MM = {
    HairStyle.BALD: 1.0,
    HairStyle.CROPPED: 4.0,
    HairStyle.PARTED: 15.0,
    HairStyle.CURLY: 24.0,
    HairStyle.BUN: 7.0,
    HairStyle.BOB: 11.0,
    HairStyle.LONG: 11.0,
}
_HANGS_TO_MM = {HairStyle.BOB: 62.0, HairStyle.LONG: 125.0}


def above_hairline_mm(mean_mm: Array, person: SimulatedPerson) -> Array:
    """How far each point of the mean head lies inside the hair; negative on bare skin."""
    rng, traits = person.rng_for("hairline"), person.traits
    azimuth, y = bearing_deg(mean_mm)[0], mean_mm[..., 1]
    brow_mm, side = rng.uniform(-100, -86), rng.choice([-1, 1])
    temple_mm = brow_mm + (rng.uniform(-6, 6) if traits.is_masculine else rng.uniform(8, 16))
    line = np.interp(
        np.abs(azimuth),
        [0, 18, 40, 54, 68, 77, 86, 91, 110, 120, 145, 180],
        [brow_mm, brow_mm + 1, temple_mm, -66, -42, -12, -12, -42, -38, 5, 36, 42],
    )
    if traits.hair_style in (HairStyle.PARTED, HairStyle.BOB):
        line += rng.uniform(8, 20) * bump((azimuth - 28 * side) / 26)
    if traits.hair_style in _HANGS_TO_MM:
        line += np.maximum(35 - line, 0) * ramp(np.abs(azimuth), 78, 94)
    inside: Array = line - y
    if traits.hair_style is HairStyle.BALD:
        inside = np.minimum(inside, y + 78 - 60 * ramp(np.abs(azimuth), 75, 45))
    return inside


def hair_thickness_mm(mean_mm: Array, person: SimulatedPerson) -> Array:
    rng, style = person.rng_for("hair volume"), person.traits.hair_style
    full_mm = _THICKNESS_MM[style] * rng.uniform(0.8, 1.15)
    on_top = 0.5 + 0.5 * ramp(mean_mm[..., 1], -30, -110)
    lumps = (
        0.07 * grain(rng, on_top.shape, 2.5, 3) if style is HairStyle.CURLY else 0.06 * grain(rng, on_top.shape, 20, 5)
    )
    lumps *= ramp(mean_mm[..., 1], -140, -125) * ramp(np.abs(bearing_deg(mean_mm)[0]), 180, 170)
    return full_mm * on_top * (1 + lumps) * ramp(above_hairline_mm(mean_mm, person), -2, 4 + full_mm)


def paint_hair(picture: Array, mean_mm: Array, person: SimulatedPerson) -> None:
    rng, style = person.rng_for("hair edge"), person.traits.hair_style
    inside = above_hairline_mm(mean_mm, person)
    picture *= (1 - 0.015 * min(_THICKNESS_MM[style], 12) * ramp(inside, -12, 2))[..., None]
    inside += 1.3 * grain(rng, inside.shape, 9, 1.5)
    density = {HairStyle.BALD: 0.6, HairStyle.CROPPED: 0.92}.get(style, 1.0)
    tint(picture, _strands(inside.shape, person), density * ramp(inside, -2.5, 3.5 if density == 1 else 8))


def loose_hair(person: SimulatedPerson) -> list[Mesh]:
    style = person.traits.hair_style
    if style is HairStyle.BUN:
        grid = ellipsoid(np.array([0, -98, 216]), np.array([38, 36, 34]))
    elif style in _HANGS_TO_MM:
        grid = _curtain(_HANGS_TO_MM[style], person)
    else:
        return []
    return [Mesh.from_grid(reshape(grid, person), _strands((96, 512), person), gloss=22)]


def _strands(shape: tuple[int, ...], person: SimulatedPerson) -> Array:
    rng, traits = person.rng_for("strands"), person.traits
    if traits.hair_style in (HairStyle.CURLY, HairStyle.CROPPED, HairStyle.BALD):
        sheen = 0.13 * grain(rng, shape, 2, 2) + 0.1 * grain(rng, shape, 4, 6)
    else:
        sheen = 0.11 * grain(rng, shape, 50, 1.6) + 0.09 * grain(rng, shape, 90, 7)
    return traits.hair.astype(np.float32) + (0.8 * traits.hair + 22).astype(np.float32) * sheen[..., None]


def _curtain(hem_mm: float, person: SimulatedPerson) -> Array:
    """A closed sleeve with a C-shaped section: round the outside from cheek to cheek, and back along the inside."""
    round_deg = np.linspace(72, 288, 40)
    azimuth = (np.concatenate([round_deg, round_deg[::-1], round_deg[:1]]) + 180) % 360 - 180
    outer = np.concatenate([np.ones(40), np.zeros(40), [1]]) * ramp(np.abs(azimuth), 66, 92)
    elevation = np.linspace(-88, -14, 12)[:, None]
    lift_mm = 9 + (18 * outer - 10) * ramp(elevation, -88, -50)
    cap = SKULL_CENTRE_MM + (mean_head().radius_mm(azimuth, elevation) + lift_mm)[..., None] * direction(
        azimuth, elevation
    )
    fall = np.linspace(0, 1, 13)[1:, None]
    waves = 0.02 * grain(person.rng_for("curtain"), (12, 81), 8, 2) * outer * (np.arange(81) < 80)
    spread = 1 + fall * waves + 0.03 * np.sin(np.pi * fall) - 0.2 * outer * fall**5
    hanging = SKULL_CENTRE_MM + (cap[-1] - SKULL_CENTRE_MM) * spread[..., None]
    hanging[..., 1] = cap[-1, :, 1] + fall * (hem_mm - 22 * ramp(np.abs(azimuth), 100, 66) - cap[-1, :, 1])
    return np.concatenate([cap, hanging])
