"""What the pose network is shown: an example from a wrong guess, before another background, in a poor picture."""

import cmath
import math

import cv2
import numpy as np

from core.head.pose import network
from tests.fitting.pose_examples import MIDDLE_PX, MM_PER_PX

SIDE_PX = network.SIDE_PX
# Each kind of guess: its share of a batch; the spreads of shift (mm) and size (%); the mean and spread of lean (°); and
# how much its errors count. A face upside down is the one most easily taken for a face, so it gets a row of its own.
GUESSES = np.array(
    [
        (0.40, 3.5, 4, 0, 4, 1),
        (0.28, 12, 15, 0, 22, 0.6),
        (0.09, 14, 16, 0, 360, 0.4),
        (0.08, 9, 14, 180, 18, 0.4),
        (0.15, 45, 50, 0, 50, 0.12),
    ]
)
SURE_WITHIN = np.array([28, 28, 32, 38])  # a guess that is this far out is half on the face
RAMP = np.linspace(-1, 1, SIDE_PX, dtype=np.float32)


def batch_of(examples, chances, size, seed):
    """Patches, the right answers, how much an error in each counts, and how surely each patch is on its face."""
    rng = np.random.default_rng(seed)
    noise = rng.standard_normal((2 * SIDE_PX, SIDE_PX), np.float32)
    drawn = zip(
        *rng.choice(len(examples), (2, size), p=chances), rng.choice(len(GUESSES), size, p=GUESSES[:, 0]), strict=True
    )
    rows = [_row(examples[own], examples[other], kind, noise, rng) for own, other, kind in drawn]
    return [np.array(column, np.float32) for column in zip(*rows, strict=True)]


def _row(example, other, kind, noise, rng):
    _, shift_mm, growth, usual_lean_deg, lean_deg, weight = GUESSES[kind]
    right_mm, down_mm, growth, lean_deg = rng.normal((0, 0, 0, usual_lean_deg), (shift_mm, shift_mm, growth, lean_deg))
    side, lean = (-1) ** rng.integers(2), math.radians(lean_deg)
    patch = _seen(example.patch, complex(right_mm, down_mm), cmath.exp(complex(growth / 100, lean)), side, rng)
    grey = patch[..., 0].astype(np.float32)
    if rng.random() < 0.7:
        elsewhere = (
            cmath.rect(rng.uniform(60, 160), rng.uniform(0, 7)),
            cmath.rect(rng.uniform(1, 3), rng.uniform(0, 7)),
        )
        clutter = _seen(other.patch, elsewhere[0] * abs(elsewhere[1]), elsewhere[1], 1, rng)[..., 0]
        background = np.float32(255 * rng.random() ** 2) + np.float32(rng.uniform(-0.5, 1)) * clutter
        grey += (1 - patch[..., 1] / np.float32(255)) * (background.clip(0, 255) - grey)
    answer = right_mm, down_mm, growth, math.cos(lean), math.sin(lean), side * example.yaw_deg, example.tilt_deg
    off = np.linalg.norm([right_mm, down_mm, growth, (lean_deg + 180) % 360 - 180] / SURE_WITHIN)
    return _spoilt(grey, noise, rng)[None], answer, weight, 1 / (1 + off**8)


def _seen(patch, shift_mm, change, side, rng):
    """With the head at `shift_mm`, grown and leant by `change`. It is a little wider or narrower, as heads are."""
    step = network.MM_PER_PX / MM_PER_PX / change
    matrix = np.array([[step.real, -step.imag], [step.imag, step.real]]) * [[side * rng.normal(1, 0.035)], [1]]
    head_px = (SIDE_PX - 1) / 2 + np.array([shift_mm.real, shift_mm.imag]) / network.MM_PER_PX
    matrix = np.column_stack([matrix, MIDDLE_PX - matrix @ head_px])
    return cv2.warpAffine(patch, matrix, (SIDE_PX, SIDE_PX), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _spoilt(grey, noise, rng):
    """Partly hidden, lit from a side, over- or underexposed, blurred, noisy, and near a picture's edge."""
    chance = rng.random(5)
    if chance[0] < 0.25:
        corners = rng.integers(0, SIDE_PX, 2) + rng.integers(-14, 15, (4, 2))
        cv2.fillConvexPoly(grey, cv2.convexHull(corners.astype(np.int32)), (255 * rng.random(),))
    across, down, gain, gamma = rng.normal(0, (0.3, 0.2, 0.3, 0.3)).tolist()
    light = np.exp(across * RAMP + gain) * np.exp(down * RAMP)[:, None]
    grey = np.minimum(255 * (grey / 255 + 1e-3) ** math.exp(gamma) * light, 255)
    if chance[1] < 0.45:
        grey = cv2.GaussianBlur(grey, (7, 7), 0.3 + 1.7 * rng.random() ** 2)
    if chance[2] < 0.4:
        grey += noise[(start := rng.integers(SIDE_PX)) : start + SIDE_PX] * (0.25 * grey.std() * rng.random() ** 2)
    for _ in range(np.count_nonzero(chance[3:] < 0.35)):
        outward = cmath.rect(1, rng.uniform(0, 7))
        grey[outward.real * RAMP + outward.imag * RAMP[:, None] > rng.uniform(0.45, 1)] = rng.choice([0, 128])
    return grey.clip(0, 255)
