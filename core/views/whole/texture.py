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
SLANT = (0.62, 0.42)  # cosines between which a colour starts to need checking
ODD_LEVEL, ODD_TINT = 0.4, 0.14  # changes of log colour that are more than light and shade make
CLIPPED_LEVELS = (240, 253)  # skin this bright has lost its red, and looks yellow-green when it is shaded
FRONT_PREFERENCE = 8.0  # so that the features come from one picture
SEAM_SIGMA = 7.0  # vertices over which a difference in lighting is spread


class Palette(NamedTuple):
    """A person's usual colours, and whether their hair hangs over their ears."""

    skin: Array
    hair: Array
    long_hair: bool


def palette_of(sighting: Sighting) -> Palette:
    base, colour = blank(), sighting.frame.colour

    def colours(points_mm: Array, where: Array, margin_mm: float = 0) -> Array:
        return sighting.sample(colour, points_mm)[where & (sighting.inside_mm(points_mm) > margin_mm)]

    facing = sighting.facing(base.points_mm, base.normals)
    cheeks = colours(base.points_mm, base.cheeks & (facing > 0.3))
    skin = _skin_colour(cheeks if len(cheeks) else colour.reshape(-1, 3))
    scalp = colours(base.points(base.radius_mm + 6), (base.short_hair > 0.99) & (facing > 0) & (facing < 0.45), 2)
    # The darker half, as a high forehead or a highlight may reach into this.
    scalp = scalp[np.argsort(scalp.sum(axis=1))[: (len(scalp) + 1) // 2]]
    hair = np.median(scalp, axis=0) if len(scalp) else skin

    def share_of_hair(where: Array, out_mm: float) -> float:
        where = where & (facing > -0.45)
        found = colours(base.points(base.radius_mm + out_mm), where)
        is_hair = np.linalg.norm(found - hair, axis=1) < 0.7 * np.linalg.norm(found - skin, axis=1) - 5
        return float(is_hair.sum() / max(where.sum(), 1))

    # Short hair shows behind the ears, and a hood below them, but only long hair is in both places.
    covered = min(share_of_hair(base.ear_mm > 4, 9), share_of_hair(base.below_ears, 17))
    return Palette(skin.astype(np.float32), hair.astype(np.float32), bool(covered > 0.6 and _unlike(hair, skin) > 0.5))


def _skin_colour(samples: Array) -> Array:
    """The median of the samples that are not overexposed. If nearly all are, that of the darkest, less its yellow."""
    brightest = samples.max(axis=1)
    skin: Array = np.median(samples[brightest <= max(CLIPPED_LEVELS[0], np.quantile(brightest, 0.1))], axis=0)
    if skin[0] > CLIPPED_LEVELS[0]:
        skin[1] = min(skin[1], (skin[0] + skin[2]) / 2)
    return skin


def painted(sightings: Sequence[Sighting], points_mm: Array, palette: Palette) -> tuple[Array, Array, Array]:
    """The texture; and for each vertex, from 0 to 1, `WholeHead.seen` and `WholeHead.pictured`."""
    normals = normals_of(blurred(points_mm, 2.5))
    clarity, facing = np.moveaxis(np.array([_clarity(each, points_mm, normals, palette) for each in sightings]), 1, 0)
    pictures = [_unwrapped(each, points_mm) for each in sightings]
    for picture, clear, squareness in zip(pictures, clarity, facing, strict=True):
        clear *= _plausible(_shrunk(picture), clear, squareness, palette)
    merit = clarity * np.clip(facing, 0.05, 1) ** 4
    merit[0] *= FRONT_PREFERENCE ** (1 - blank().sides)
    colour, seen = _stitched(pictures, clarity, merit), clarity.max(axis=0)
    # Wide gaps only: the other side is lit differently, so a narrow one is better bridged from its own edges.
    borrowed = seen[:, ::-1] * ramp(blurred(seen[:, ::-1] - seen, 6), 0.2, 0.5)
    pictured = np.maximum(seen, borrowed)
    colour = _stitched([colour, colour[:, ::-1]], np.array([seen, borrowed]), np.array([seen, borrowed * (1 - seen)]))
    fill = _filling(_shrunk(colour), pictured, palette)
    texture = _enlarged(fill) + _enlarged(pictured)[..., None] * (colour - _enlarged(fill))
    return np.clip(np.rint(texture), 0, 255).astype(np.uint8), seen, pictured


def _clarity(sighting: Sighting, points_mm: Array, normals: Array, palette: Palette) -> tuple[Array, Array]:
    """How well a capture shows each vertex, from 0 to 1, and how squarely."""
    facing = sighting.facing(points_mm, normals)
    if sighting.frame.depth_mm is None or not palette.long_hair:
        # A bulge beside the face turns towards the camera, but unless it is measured hair, the ear may show there.
        facing += blank().sides * np.minimum(sighting.facing(points_mm, blank().normals) - facing, 0)
    depth_mm, own_mm = sighting.depth_of(points_mm)
    clarity = ramp(facing, *FACING) * ramp(sighting.inside_mm(points_mm), *EDGE_MM)
    behind_mm = depth_mm - sighting.sample(np.where(own_mm > 0, own_mm, depth_mm.max()), points_mm)
    clarity *= 1 - ramp(behind_mm * np.maximum(facing, 0.3), *HIDDEN_MM)
    if (measured_mm := sighting.frame.depth_mm) is not None:
        before_mm = depth_mm - sighting.sample(np.where(measured_mm > 0, measured_mm, own_mm), points_mm)
        gap_mm = np.abs(before_mm) * np.maximum(facing, 0.3) / (1 + blank().long_hair)
        clarity *= 1 - ramp(gap_mm, *STRAY_MM)
    clarity *= 1 - blank().neck * ramp(facing, 0.9, 0.55)  # the neck is only roughly where the blank has it
    clarity *= 1 - blank().throat  # it lies in the chin's shadow, or behind a beard or a collar
    clarity[-2:] = 0
    return np.minimum(clarity, ramp(blurred(clarity, 2), 0.3, 0.9)).astype(np.float32), facing


def _plausible(colour: Array, clarity: Array, facing: Array, palette: Palette) -> Array:
    """From 0 to 1, how far each vertex's colour can be its own.

    Where the head slants away, a small error in the shape picks up an ear, hair, a collar or the background. So there
    a colour counts only if it goes on from what was seen squarely nearby, or is hair where hair can be.
    """
    base = blank()
    slant = np.maximum(ramp(facing, *SLANT) * (1 - base.features), base.neck)
    nearby = palette.skin + _spread(colour - palette.skin, clarity * (1 - slant), 7, 0.01)
    nearby += (palette.skin - nearby) * base.neck[..., None]
    may_be_hair = np.maximum(ramp(blurred(base.short_hair, 4), 0.1, 0.4), palette.long_hair * base.sides)
    odd = np.minimum(_unlike(colour, nearby), np.maximum(_unlike(colour, palette.hair), 1 - may_be_hair))
    return 1 - ramp(blurred(slant * odd, 2), 0.1, 0.5)


def _unlike(colours: Array, usual: Array) -> Array:
    """From 0 for colours that light and shade could make of the usual one, to 1 for plainly different ones."""
    ratios = np.log((np.maximum(colours, 0) + 30) / (np.maximum(usual, 0) + 30))
    level = ratios.mean(axis=-1)
    return ramp(np.hypot(level / ODD_LEVEL, np.linalg.norm(ratios - level[..., None], axis=-1) / ODD_TINT), 0.6, 1.4)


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
    return detail + _enlarged(lighting)


def _filling(colour: Array, pictured: Array, palette: Palette) -> Array:
    """Plain skin and hair, which take on the pictures' colours as they come near them."""
    base, bare_ears = blank(), 0.0 if palette.long_hair else 1.0
    hair = base.long_hair + bare_ears * (base.short_hair * ramp(base.ear_mm, 3, 0.5) - base.long_hair)
    # A scalp that is nearly the colour of the face is bald, and has no hairline.
    hair += (blurred(hair, 12) - hair) * (1 - _unlike(palette.hair, palette.skin))
    shade = (1 + bare_ears * (base.ear_shade - 1)) * (1 - 0.1 * base.neck)
    source = pictured * ramp(colour.max(axis=-1), *CLIPPED_LEVELS[::-1])
    from_skin, from_hair = (np.linalg.norm(colour - usual, axis=-1) for usual in (palette.skin, palette.hair))
    like_hair = ramp(from_skin - from_hair, -30, 30)
    skin_fill, hair_fill = (
        usual + _spread(colour - usual, source * weights, 12, 0.08)
        for usual, weights in ((palette.skin, (1 - like_hair) * (1 - hair)), (palette.hair, like_hair * hair))
    )
    fill = skin_fill + hair[..., None] * (hair_fill - skin_fill)
    for sigma, slack in (6, 0.12), (2.5, 0.08):
        nearby = blurred(source**2, sigma)[..., None]
        fill = (blurred(colour * source[..., None] ** 2, sigma) + slack * fill) / (nearby + slack)
    fill += (skin_fill - fill) * (blurred(base.throat, 4) * (1 - hair))[..., None]
    shaded: Array = fill * (1 + (shade - 1) * (1 - pictured))[..., None]
    return shaded


def _spread(values: Array, weights: Array, sigma: float, slack: float) -> Array:
    """A weighted local mean, which falls to 0 where the weights are well under `slack`."""
    return blurred(values * weights[..., None], sigma) / (blurred(weights, sigma) + slack)[..., None]


def _enlarged(values: Array) -> Array:
    return cv2.resize(values.astype(np.float32), None, fx=TEXELS_PER_VERTEX, fy=TEXELS_PER_VERTEX)


def _shrunk(texture: Array) -> Array:
    return cv2.resize(texture, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
