"""Adds a RealSense D435's faults to a perfect picture: correlated depth noise, shadows, holes and colour noise.

A stereo camera errs by a steady fraction of a pixel of disparity, so its depth noise is z² s / (f b). Part of the
noise stays put from frame to frame, as the projector's pattern does, and averaging does not remove it.
"""

from functools import cache

import cv2
import numpy as np

from core.frame import Array, Frame
from core.runtime.jit import compiled
from sensors.simulator.paint import grain

DEPTH_FOCAL_PX = 424.0
BASELINE_MM = 50.0
DISPARITY_NOISE_PX = 0.08  # on a flat, textured target: 0.9 mm at 0.5 m and 5.4 mm at 1.2 m
NEAREST_MM = 170.0

_NOISE_BLOB_PX = 5.0
_STEADY_SHARE = 0.3  # the share of the noise's variance that is the same in every frame
_COLOUR_NOISE = 1.6
_MARGIN_PX = 128  # each frame takes its noise from another place in a field this much larger than itself


def capture(perfect: Frame, *, seed: int, noise: float = 1.0, time_s: float = 0.0) -> Frame:
    """Add a D435's noise and holes to a frame. `noise` multiplies its best case; faces may show two or three times."""
    lens = perfect.intrinsics
    assert perfect.depth_mm is not None
    colour = cv2.GaussianBlur(perfect.colour, (3, 3), 0.55)
    if not noise:
        return Frame(colour, perfect.depth_mm, lens, time_s)
    bumps, patches, speckle = _noise_fields(lens.height, lens.width)
    offsets = np.random.default_rng(seed).integers(8, _MARGIN_PX, (3, 2))
    top, left = offsets[2]
    colour = cv2.add(colour, speckle[top : top + lens.height, left : left + lens.width], dtype=cv2.CV_8U)
    error_per_mm2 = noise * DISPARITY_NOISE_PX / (DEPTH_FOCAL_PX * BASELINE_MM)
    depth_mm = _measure(perfect.depth_mm, perfect.colour, bumps, patches, offsets, error_per_mm2, lens.fx)
    return Frame(colour, depth_mm, lens, time_s)


@cache
def _noise_fields(height: int, width: int) -> tuple[Array, Array, Array]:
    rng, shape = np.random.default_rng(0), (height + _MARGIN_PX, width + _MARGIN_PX)
    bumps = 0.92 * grain(rng, shape, _NOISE_BLOB_PX, _NOISE_BLOB_PX) + 0.39 * grain(rng, shape, 14, 14)
    speckle = np.rint(_COLOUR_NOISE * rng.standard_normal((*shape, 3), np.float32)).astype(np.int8)
    return bumps, grain(rng, shape, 6, 6), speckle


@compiled
def _measure(
    depth: Array, colour: Array, bumps: Array, patches: Array, offsets: Array, error_per_mm2: float, focal_px: float
) -> Array:
    height, width = depth.shape
    measured = np.zeros((height, width), np.float32)
    steady, fresh = np.sqrt(_STEADY_SHARE), np.sqrt(1 - _STEADY_SHARE)
    for y in range(height):
        row, below = depth[y], depth[min(y + 1, height - 1)]
        noise, patch = bumps[y + offsets[0, 0], offsets[0, 1] :], patches[y + offsets[1, 0], offsets[1, 1] :]
        leftmost = 1e9
        for x in range(width - 1, -1, -1):
            z = row[x]
            if z < NEAREST_MM:
                continue
            # The second lens, on the right, cannot see what a nearer surface has slid in front of.
            in_second_lens = x - focal_px * BASELINE_MM / z
            leftmost = min(leftmost, in_second_lens)
            if in_second_lens > leftmost + 1.5 + 0.5 * patch[x]:
                continue
            # Matching fails in patches, most readily on steep and on dark surfaces.
            slope = max(abs(row[min(x + 1, width - 1)] - z), abs(below[x] - z)) * focal_px / z
            darkness = max(50.0 - colour[y, x, 0], 0.0) / 22
            if patch[x] > 3.3 - 0.55 * min(slope, 7.0) - darkness:
                continue
            measured[y, x] = np.floor(z + z * z * error_per_mm2 * (steady * bumps[y, x] + fresh * noise[x]) + 0.5)
    return measured
