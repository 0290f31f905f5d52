"""The room behind the people: a wall with a window and a picture, a sideboard and a plant."""

from functools import cache

import cv2
import numpy as np

from core.frame import Array, Frame, Intrinsics
from sensors.simulator.lighting import Lighting
from sensors.simulator.paint import bump

LENS = Intrinsics(640, 480, 615.0, 615.0, 319.5, 239.5)  # a D435's colour camera

_BRIGHTNESS = {Lighting.NATURAL: 1.0, Lighting.SIDE: 0.72, Lighting.FRONTAL: 0.85}
# Left, top, right, bottom; colour; how far it stands out from the wall in mm.
_FURNITURE = [
    ((0, 352, 640, 480), (128, 148, 150), 10),
    ((0, 346, 640, 353), (236, 234, 228), 25),
    ((22, 38, 168, 290), (244, 243, 238), 30),
    *(((x, y, x + 60, y + 112), (204, 226, 242), -50) for x in (32, 98) for y in (48, 168)),
    ((14, 290, 176, 299), (232, 230, 224), 110),
    ((486, 66, 600, 206), (72, 58, 48), 30),
    ((491, 71, 595, 201), (242, 238, 228), 20),
    ((505, 86, 581, 146), (224, 170, 112), 20),
    ((505, 146, 581, 186), (70, 110, 132), 20),
    ((468, 392, 640, 480), (150, 108, 74), 380),
    ((460, 382, 640, 393), (180, 136, 94), 400),
    ((546, 336, 598, 382), (226, 220, 208), 280),
]


@cache
def _room(lighting: Lighting) -> tuple[Array, Array]:
    x, y = np.meshgrid(np.linspace(-1, 1, LENS.width), np.linspace(-1, 1, LENS.height))
    colour = np.full((*x.shape, 3), (214, 210, 200), np.uint8)
    relief_mm = np.zeros(x.shape, np.float32)
    for (left, top, right, bottom), paint, stands_out_mm in _FURNITURE:
        colour[top:bottom, left:right], relief_mm[top:bottom, left:right] = paint, stands_out_mm
    rng = np.random.default_rng(0)
    for lean in rng.permutation(np.linspace(-1.0, 1.0, 15)):
        length, green = rng.uniform(34, 56), rng.uniform(0.7, 1.2)
        leaf = (572 + length * np.sin(lean), 338 - length * np.cos(lean)), (13, 2 * length), np.degrees(lean)
        cv2.ellipse(colour, leaf, (62 * green, 112 * green, 70 * green), cv2.FILLED)
        cv2.ellipse(relief_mm, leaf, (280 * green,), cv2.FILLED)
    glow = _BRIGHTNESS[lighting] * (0.8 + 0.22 * bump((x + 0.5) / 1.3, (y + 0.3) / 1.3))
    lit = cv2.GaussianBlur(colour * glow[..., None], (0, 0), 1.6)
    return np.clip(lit, 0, 255).astype(np.uint8), (2700 / (1 + 0.06 * x) - relief_mm).astype(np.float32)


def empty_room(lighting: Lighting) -> Frame:
    """A frame to draw into."""
    colour, depth_mm = _room(lighting)
    return Frame(colour.copy(), depth_mm.copy(), LENS)
