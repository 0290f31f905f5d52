"""The skin and features of a face, painted where they lie on the mean head, so that they follow any reshaping."""

import numpy as np

from core.frame import Array
from core.head.model import EYE_LEVEL_MM, MOUTH_LEVEL_MM
from core.views.whole.blank import ramp
from sensors.simulator.paint import bump, grain, tint
from sensors.simulator.person import SimulatedPerson

_EYE_CENTRE_MM = 31.5


def paint_face(mean_mm: Array, person: SimulatedPerson) -> Array:
    """The colour of each point in a grid (rows, columns, 3) over the whole head, the nose in its middle column."""
    x, y, z = np.moveaxis(mean_mm, -1, 0)
    rng = person.rng_for("features")
    # No two eyes or mouths follow the same curve.
    x, y = x * (1 + 0.02 * _mirrored_grain(rng, x.shape, 36)), y + 0.7 * _mirrored_grain(rng, x.shape, 36)
    picture = _skin(x, y, z, person)
    _beard(picture, np.abs(x), y, z, person)
    front = slice(x.shape[1] // 5, -x.shape[1] // 5)
    for feature, top_mm, bottom_mm in (
        (_lines, -90, 65),
        (_nose, -15, 32),
        (_mouth, 22, 64),
        (_eyes, -52, -10),
        (_brows, -70, -32),
    ):
        rows = np.flatnonzero(((y[:, front] > top_mm) & (y[:, front] < bottom_mm) & (z[:, front] < 70)).any(axis=1))
        window = slice(rows[0], rows[-1] + 1), front
        feature(picture[window], x[window], y[window], person)
    # Shading from bone and flesh too fine for the mesh; it tells people apart more than any single feature does.
    contours = 0.045 * _mirrored_grain(rng, x.shape, 22) + 0.05 * _mirrored_grain(rng, x.shape, 40)
    picture *= (1 + contours * ramp(z, 95, 55) * ramp(y, -95, -55))[..., None]
    return picture


def _mirrored_grain(rng: np.random.Generator, shape: tuple[int, ...], size_px: float) -> Array:
    noise = grain(rng, shape, size_px, size_px)
    mirrored: Array = (noise + noise[:, ::-1]) * 0.5**0.5
    return mirrored


def _skin(x: Array, y: Array, z: Array, person: SimulatedPerson) -> Array:
    rng, traits = person.rng_for("skin"), person.traits
    mottle = 0.012 * grain(rng, x.shape, 22, 22) + 0.01 * grain(rng, x.shape, 6, 6) + 0.014 * grain(rng, x.shape, 2, 2)
    picture: Array = traits.skin.astype(np.float32) * (1 + mottle[..., None])
    front = ramp(z, 95, 70)
    cheeks = bump((np.abs(x) - 44) / 20, (y - 4) / 20) * front
    flush = rng.uniform(0.2, 0.7) * cheeks + 0.35 * bump(x / 14, y / 14) * front
    tint(picture, traits.skin * (0.97, 0.76, 0.76), flush)
    if traits.freckles:
        spots = ramp(grain(rng, x.shape, 3, 3), 1.0, 2.0) * bump(x / 55, (y + 8) / 26) * front
        tint(picture, traits.skin * (0.72, 0.58, 0.46), traits.freckles * spots)
    for _ in range(rng.integers(4)):
        across, down, size = rng.uniform(-58, 58), rng.uniform(-15, 62), rng.uniform(1.1, 1.9)
        tint(picture, traits.skin * (0.45, 0.36, 0.33), 0.85 * front * bump((x - across) / size, (y - down) / size))
    return picture


def _beard(picture: Array, x: Array, y: Array, z: Array, person: SimulatedPerson) -> None:
    rng, traits = person.rng_for("beard"), person.traits
    if not traits.beard:
        return
    top_mm = np.interp(x, [0, 16, 25, 33, 50, 66, 74], [50, 50, 44, 30, rng.uniform(14, 26), 2, -25])
    jaw = ramp(y - top_mm, -5, 9) * ramp(z + 0.35 * np.maximum(y - 30, 0), 112, 96)
    if rng.random() < 0.3:
        jaw *= ramp(x, 38, 28)
    droop = y - 0.012 * x**2
    moustache = ramp(droop, 17, 23) * ramp(droop, 35, 31) * ramp(x, 34, 27) * ramp(z, 60, 50)
    cover = np.maximum(jaw, moustache) * traits.beard * (1 + 0.22 * grain(rng, x.shape, 2.5, 1.2))
    colour = traits.hair * (0.85 + 0.16 * grain(rng, x.shape, 5, 1.3)[..., None])
    tint(picture, colour, np.clip(cover, 0, 0.95))


def _lines(picture: Array, x: Array, y: Array, person: SimulatedPerson) -> None:
    rng, traits = person.rng_for("lines"), person.traits
    x, shadow = np.abs(x), traits.skin * (0.62, 0.52, 0.5)
    fold_mm = 20 + rng.uniform(1.9, 2.6) * np.sqrt(np.maximum(y - 4, 0))
    fold = bump((x - fold_mm) / 2.6, (y - 20) / rng.uniform(12, 22)) * ramp(y, 2, 8)
    tint(picture, shadow, (rng.uniform(0.1, 0.3) + 0.35 * traits.age) * fold)
    bag = bump((y + rng.uniform(14, 18) + 0.016 * (x - 33) ** 2) / 2.4, (x - 29) / 14)
    tint(picture, shadow, (rng.uniform(0, 0.2) + 0.3 * traits.age) * bag)
    furrows = np.cos((y + 0.002 * x**2) * rng.uniform(0.6, 0.85)) ** 8 * bump(x / 38, (y + 68) / 11)
    tint(picture, shadow, 0.35 * traits.age**2 * furrows)


def _nose(picture: Array, x: Array, y: Array, person: SimulatedPerson) -> None:
    rng, skin = person.rng_for("nose"), person.traits.skin
    x = np.abs(x)
    wing = np.hypot((x - 11.5) / 7.5, (y - 5.5) / 8)
    tint(picture, skin * (0.6, 0.46, 0.44), 0.55 * bump((wing - 1) / 0.2) * ramp(x, 11, 17) * ramp(y, -4, 4))
    tint(picture, skin * (0.66, 0.54, 0.5), 0.45 * bump(x / 14, (y - 13) / 3.5))
    nostril = np.hypot((x - 9) / rng.uniform(4, 5.6), (y - 10.5 + 0.12 * (x - 9)) / rng.uniform(1.9, 2.9))
    tint(picture, skin * (0.26, 0.16, 0.15), 0.9 * ramp(nostril, 1.3, 0.5))
    tint(picture, skin * 0.8, 0.3 * bump(x / 3, (y - 25) / 6))


def _mouth(picture: Array, x: Array, y: Array, person: SimulatedPerson) -> None:
    rng, traits = person.rng_for("mouth"), person.traits
    along = np.abs(x) / rng.uniform(23, 28)
    below = y - (MOUTH_LEVEL_MM - 0.5 - rng.uniform(-0.5, 3.2) * along**2 + 0.7 * bump(along / 0.2))
    fullness, taper = rng.uniform(0.7, 1.4), np.maximum(1 - along**2, 0)
    upper = 7 * fullness * rng.uniform(0.8, 1.15) * taper**0.9 * (1 - 0.22 * bump(along / 0.13))
    lower = 9.5 * fullness * taper**0.75
    lips = ramp(below + upper, -0.7, 0.9) * ramp(below - lower, 1.0, -1.2) * ramp(along, 1.02, 0.92)
    redness = rng.uniform(0.1, 0.5) if traits.is_masculine else rng.uniform(0.35, 1.1)
    colour = traits.skin * (np.array([0.88, 0.71, 0.74]) - redness * np.array([0.06, 0.24, 0.17]))
    relief = 0.84 + 0.16 * ramp(below, -1, 2) + 0.14 * bump(along / 0.5, (below - 4) / 2.4)
    tint(picture, traits.skin * 0.66, 0.4 * bump(along / 0.65, (below - lower - 3.5) / 3))
    tint(picture, colour * (relief + 0.03 * grain(rng, x.shape, 8, 1.5))[..., None], lips)
    tint(picture, colour * 0.26, 0.9 * bump(below / 0.85) * ramp(along, 1.1, 0.98))
    tint(picture, traits.skin * 0.5, 0.4 * bump((along - 1.02) / 0.11, below / 2.6))


def _eyes(picture: Array, x: Array, y: Array, person: SimulatedPerson) -> None:
    rng, traits = person.rng_for("eyes"), person.traits
    outwards = np.abs(x) - _EYE_CENTRE_MM
    along = outwards / rng.uniform(12.5, 15)
    below = y - (EYE_LEVEL_MM + 1 - rng.uniform(-0.6, 2.4) * along)
    opening, taper = rng.uniform(0.78, 1.2), np.maximum(1 - along**2, 0)
    upper = 6.0 * opening * taper**0.75 * (1 - rng.uniform(0, 0.25) * along)
    lower = 3.9 * opening * taper**0.9 * (1 + 0.2 * along)
    between_corners = ramp(np.abs(along), 1.03, 0.95)

    tint(
        picture,
        traits.skin * (0.66, 0.56, 0.56),
        rng.uniform(0.25, 0.75) * bump((along + 0.15) / 1.3, (below + 2) / 10),
    )
    crease = below + 6.0 * opening * (1 - 0.75 * along**2) + rng.uniform(1.8, 4.6)
    tint(picture, traits.skin * (0.5, 0.4, 0.38), rng.uniform(0.2, 0.7) * bump(crease / 0.9, (along / 1.1) ** 3))

    eye = np.empty_like(picture)
    eye[:] = np.array([226, 218, 212]) * (0.8 + 0.2 * traits.skin[0] / 244)
    tint(eye, (196, 124, 118), ramp(along, -0.7, -0.98))
    radius = np.hypot(outwards, y - EYE_LEVEL_MM) / rng.uniform(5.6, 6.3)
    iris = traits.iris * ((1.15 + 0.12 * grain(rng, x.shape, 2, 2)) * (1 - 0.6 * ramp(radius, 0.65, 1)))[..., None]
    tint(eye, iris, ramp(radius, 1.08, 0.94))
    tint(eye, (10, 9, 10), ramp(radius, 0.44, 0.32))
    eye *= ((0.55 + 0.45 * ramp(below + upper, 0, 4)) * (1 - 0.22 * np.minimum(along**2, 1)))[..., None]
    tint(
        eye, (255, 255, 255), 0.85 * bump((x - np.sign(x) * _EYE_CENTRE_MM + 1.6) / 0.9, (y - EYE_LEVEL_MM + 1.4) / 0.9)
    )
    tint(picture, eye, ramp(below + upper, -0.4, 0.4) * ramp(below - lower, 0.4, -0.4) * between_corners)

    lashes_mm = rng.uniform(0.7, 1.0) if traits.is_masculine else rng.uniform(1.0, 1.6)
    lashes = bump((below + upper + 0.3) / lashes_mm) * ramp(along, -1.05, -0.7) * ramp(along, 1.2, 1.0)
    tint(picture, (24, 18, 17), 0.92 * lashes)
    tint(picture, traits.skin * (0.42, 0.3, 0.3), 0.55 * bump((below - lower - 0.3) / 0.7) * between_corners)


def _brows(picture: Array, x: Array, y: Array, person: SimulatedPerson) -> None:
    rng, traits = person.rng_for("brows"), person.traits
    inner_mm, outer_mm = rng.uniform(7, 16), rng.uniform(51, 58)
    along = np.clip((np.abs(x) - inner_mm) / (outer_mm - inner_mm), -0.2, 1.2)
    arch = np.sin(np.pi * np.clip(along, 0, 1) ** rng.uniform(1, 1.7))
    level_mm = rng.uniform(-49, -42.5) - rng.uniform(1.5, 6) * arch + rng.uniform(-3, 4) * (along - 0.3)
    half_mm = (rng.uniform(3, 5.4) if traits.is_masculine else rng.uniform(1.9, 3.6)) * (1 - 0.62 * along**2)
    brow = ramp(np.abs(y - level_mm) - half_mm, 1.3, -1.3) * ramp(along, -0.08, 0.1) * ramp(along, 1.08, 0.88)
    hairs = rng.uniform(0.7, 1.0) + 0.13 * grain(rng, x.shape, 1.5, 2.5)
    tint(picture, np.minimum(traits.hair * 0.66, traits.skin * 0.5), np.clip(brow * hairs, 0, 1))
