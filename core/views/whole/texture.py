"""A whole head's texture: from the captures, else mirrored from the other side, else plain skin and hair."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Array
from core.views.whole.blank import COLUMNS, ROWS, blank, blurred, normals_of, ramp
from core.views.whole.sighting import Sighting

TEXELS_PER_VERTEX = 2

# Set by eye on London, RAP3DF and the simulator.
FACING = (0.14, 0.42)  # cosines between which a picture fades in; at a slant it would be drawn out into streaks
EDGE_MM = (1.5, 6.0)  # likewise, from the person's outline, where the background bleeds in
HIDDEN_MM = (4.0, 9.0)  # a vertex this far behind the head's own surface is out of sight
STRAY_MM = (9.0, 18.0)  # depth this far from the skin, or twice as far from hair, belongs to something else
FRONT_PREFERENCE = 4.0  # so that the features come from one picture
SEAM_SIGMA = 7.0  # vertices over which a difference in lighting is spread


class Palette(NamedTuple):
    """A person's usual colours, and whether their hair hangs over their ears."""

    skin: Array
    hair: Array
    long_hair: bool


def palette_of(sighting: Sighting) -> Palette:
    base, colour = blank(), sighting.frame.colour

    def colours(points_mm: Array, where: Array) -> Array:
        found: Array = sighting.sample(colour, points_mm)[where & (sighting.sample(sighting.person, points_mm) > 0.99)]
        return found

    facing = sighting.facing(base.points_mm, base.normals)
    cheeks = colours(base.points_mm, base.cheeks & (facing > 0.3))
    skin = np.median(cheeks if len(cheeks) else colour.reshape(-1, 3), axis=0)
    scalp = colours(base.points(base.radius_mm + 6), (base.short_hair > 0.99) & (facing > 0) & (facing < 0.45))
    # The half that is least like skin, as a high forehead reaches into this.
    scalp = scalp[np.argsort(np.linalg.norm(scalp - skin, axis=1))[len(scalp) // 2 :]]
    hair = np.median(scalp, axis=0) if len(scalp) else skin

    def share_of_hair(where: Array, out_mm: float) -> float:
        where = where & (facing > -0.45)
        found = colours(base.points(base.radius_mm + out_mm), where)
        is_hair = np.linalg.norm(found - hair, axis=1) < 0.7 * np.linalg.norm(found - skin, axis=1) - 5
        return float(is_hair.sum() / max(where.sum(), 1))

    # Short hair shows behind the ears, and a hood below them, but only long hair is in both places.
    covered = min(share_of_hair(base.ear_mm > 4, 9), share_of_hair(base.below_ears, 17))
    return Palette(skin.astype(np.float32), hair.astype(np.float32), covered > 0.6)


def painted(sightings: Sequence[Sighting], points_mm: Array, palette: Palette) -> tuple[Array, Array, Array]:
    """The texture; and for each vertex, from 0 to 1, `WholeHead.seen` and `WholeHead.pictured`."""
    normals = normals_of(blurred(points_mm, 2.5))
    clarity, facing = np.moveaxis(np.array([_clarity(each, points_mm, normals) for each in sightings]), 1, 0)
    pictures = [_unwrapped(each, points_mm) for each in sightings]
    merit = clarity * np.clip(facing, 0.05, 1) ** 4
    merit[0] *= FRONT_PREFERENCE
    colour, seen = _stitched(pictures, clarity, merit), clarity.max(axis=0)
    # Wide gaps only: the other side is lit differently, so a narrow one is better bridged from its own edges.
    borrowed = seen[:, ::-1] * ramp(blurred(seen[:, ::-1] - seen, 6), 0.2, 0.5)
    pictured = np.maximum(seen, borrowed)
    colour = _stitched([colour, colour[:, ::-1]], np.array([seen, borrowed]), np.array([seen, borrowed * (1 - seen)]))
    fill = _filling(_shrunk(colour), pictured, palette)
    texture = _enlarged(fill) + _enlarged(pictured)[..., None] * (colour - _enlarged(fill))
    return np.clip(np.rint(texture), 0, 255).astype(np.uint8), seen, pictured


def _clarity(sighting: Sighting, points_mm: Array, normals: Array) -> tuple[Array, Array]:
    """How well a capture shows each vertex, from 0 to 1, and how squarely."""
    facing = sighting.facing(points_mm, normals)
    depth_mm, own_mm = sighting.depth_of(points_mm)
    inside_px = cv2.distanceTransform(np.pad(sighting.person, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    clarity = ramp(facing, *FACING) * ramp(sighting.sample(inside_px - 0.5, points_mm) / sighting.px_per_mm, *EDGE_MM)
    behind_mm = depth_mm - sighting.sample(np.where(own_mm > 0, own_mm, depth_mm.max()), points_mm)
    clarity *= 1 - ramp(behind_mm * np.maximum(facing, 0.3), *HIDDEN_MM)
    if (measured_mm := sighting.frame.depth_mm) is not None:
        before_mm = depth_mm - sighting.sample(np.where(measured_mm > 0, measured_mm, own_mm), points_mm)
        gap_mm = np.abs(before_mm) * np.maximum(facing, 0.3) / (1 + blank().long_hair)
        clarity *= 1 - ramp(gap_mm, *STRAY_MM)
    clarity *= 1 - blank().neck * ramp(facing, 0.9, 0.55)  # the neck is only roughly where the blank has it
    clarity[-2:] = 0
    return np.minimum(clarity, ramp(blurred(clarity, 2), 0.3, 0.9)).astype(np.float32), facing


def _unwrapped(sighting: Sighting, points_mm: Array) -> Array:
    pixels = _enlarged(sighting.to_pixels(points_mm))
    picture = cv2.remap(sighting.frame.colour, pixels, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return picture.astype(np.float32)


def _stitched(pictures: Sequence[Array], clarity: Array, merit: Array) -> Array:
    """Blend pictures in two bands: lighting gradually, so that no seam shows, and detail sharply, to avoid doubling."""
    if len(pictures) == 1 or not clarity[1:].any():
        return pictures[0]
    slow = np.array([blurred(each, SEAM_SIGMA) for each in merit]) * clarity + 1e-12
    quick = (merit / (merit.max(axis=0) + 1e-12)) ** 4 + 1e-12
    slow, quick = slow / slow.sum(axis=0), quick / quick.sum(axis=0)
    detail, lighting = np.zeros_like(pictures[0]), np.zeros((ROWS, COLUMNS, 3), np.float32)
    for picture, clear, slow_share, quick_share in zip(pictures, clarity, slow, quick, strict=True):
        detail += picture * _enlarged(quick_share)[..., None]
        lighting += _spread(_shrunk(picture), clear, SEAM_SIGMA / 2, 1e-4) * (slow_share - quick_share)[..., None]
    stitched: Array = detail + _enlarged(lighting)
    return stitched


def _filling(colour: Array, pictured: Array, palette: Palette) -> Array:
    """Plain skin and hair, which take on the pictures' colours as they come near them."""
    base, bare_ears = blank(), 0.0 if palette.long_hair else 1.0
    hair = base.long_hair + bare_ears * (base.short_hair * ramp(base.ear_mm, 3, 0.5) - base.long_hair)
    # A scalp that is nearly the colour of the face is bald, and has no hairline.
    hair += (blurred(hair, 12) - hair) * ramp(float(np.linalg.norm(palette.hair - palette.skin)), 75, 40)
    shade = (1 + bare_ears * (base.ear_shade - 1)) * (1 - 0.1 * base.neck)
    like_hair = ramp(
        np.linalg.norm(colour - palette.skin, axis=-1) - np.linalg.norm(colour - palette.hair, axis=-1), -30, 30
    )
    skin_fill, hair_fill = (
        usual + _spread(colour - usual, pictured * weights, 12, 0.08)
        for usual, weights in ((palette.skin, (1 - like_hair) * (1 - hair)), (palette.hair, like_hair * hair))
    )
    fill = skin_fill + hair[..., None] * (hair_fill - skin_fill)
    for sigma, slack in (6, 0.12), (2.5, 0.08):
        nearby = blurred(pictured**2, sigma)[..., None]
        fill = (blurred(colour * pictured[..., None] ** 2, sigma) + slack * fill) / (nearby + slack)
    shaded: Array = fill * (1 + (shade - 1) * (1 - pictured))[..., None]
    return shaded


def _spread(values: Array, weights: Array, sigma: float, slack: float) -> Array:
    """A weighted local mean, which falls to 0 where the weights are well under `slack`."""
    mean: Array = blurred(values * weights[..., None], sigma) / (blurred(weights, sigma) + slack)[..., None]
    return mean


def _enlarged(values: Array) -> Array:
    return cv2.resize(values.astype(np.float32), None, fx=TEXELS_PER_VERTEX, fy=TEXELS_PER_VERTEX)


def _shrunk(texture: Array) -> Array:
    return cv2.resize(texture, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
