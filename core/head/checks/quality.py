"""Whether a face is shown well enough, and what to tell the person if it is not.

There are two standards. A face below the first is not named at all; a live capture must meet the second.
"""

from enum import Enum
from functools import cache
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from core.frame import Array
from core.head.checks.continuity import Appearance, face_grid
from core.head.face import Face

SHARPNESS_PX_PER_MM = 0.5
# From wholly poor to not at all. Of the public sets' real pictures, 97% lie above the second of each.
POOR_SHARPNESS, POOR_LIGHT = (0.35, 0.58), (30.0, 90.0)
MIN_SKIN_REDNESS = 0.08  # the logarithm of red over the next channel; any skin in white light has more
UPPER_FACE_SHARES = np.linspace(0.2, 0.95, 6)  # quantiles of its colours, of which some are skin


class Flaw(Enum):
    """In the order in which they are worth mending, each with its description and what the person should do."""

    CUT_OFF = "partly out of the picture", "Move to the middle of the picture."
    SMALL = "small", "Too far. Come closer."
    DARK = "dark", "Too dark. Add light on the face."
    BRIGHT = "washed out", "Too bright. Step out of the direct light."
    COVERED = "covered", "Uncover the nose and mouth."
    TURNED = "turned away", "Turned away. Look straight at the camera."
    BLURRED = "blurred", "Blurred. Hold still."

    def __init__(self, description: str, advice: str) -> None:
        self.description, self.advice = description, advice


class Quality(NamedTuple):
    """A face's measurements or, as `limits`, the worst that pass.

    `brightness` is that of the face's highlights, of 255, so that dark skin in good light passes.
    """

    in_frame: float
    px_per_mm: float
    brightness: float
    washed_out: float
    yaw_deg: float
    pitch_deg: float
    sharpness: float
    covered: bool = False

    @classmethod
    def of(cls, face: Face) -> "Quality":
        """Measured once for each face, however many stages ask."""
        if (quality := _measured.get(face)) is None:
            quality = _measured[face] = cls._measure(face)
        return quality

    @classmethod
    def _measure(cls, face: Face) -> Self:
        appearance = Appearance.of(face)
        skin = _channels_at(appearance, appearance.seen) if appearance.seen.any() else np.zeros((3, 1))
        return cls(
            in_frame=float(appearance.seen.sum() / max(appearance.facing.sum(), 1)),
            px_per_mm=face.px_per_mm,
            brightness=float(_quantiles(skin.max(axis=0), 0.9)),
            washed_out=float(np.mean(skin.min(axis=0) >= 250)),
            yaw_deg=face.pose.yaw_deg,
            pitch_deg=face.pose.pitch_deg,
            sharpness=_sharpness(face),
            covered=_is_covered(appearance),
        )

    @property
    def poorness(self) -> float:
        """From 0 for an ordinary picture to 1 for one that is badly blurred, very dark or masked."""
        blur, dark = np.interp(self.sharpness, POOR_SHARPNESS, (1, 0)), np.interp(self.brightness, POOR_LIGHT, (1, 0))
        return float(max(blur, dark, self.covered))

    def flaws(self, limits: Self) -> list[Flaw]:
        found = {
            Flaw.CUT_OFF: self.in_frame < limits.in_frame,
            Flaw.SMALL: self.px_per_mm < limits.px_per_mm,
            Flaw.DARK: self.brightness < limits.brightness,
            Flaw.BRIGHT: self.washed_out > limits.washed_out,
            Flaw.COVERED: self.covered and not limits.covered,
            Flaw.TURNED: abs(self.yaw_deg) > limits.yaw_deg or abs(self.pitch_deg) > limits.pitch_deg,
            Flaw.BLURRED: self.sharpness < limits.sharpness,
        }
        return [flaw for flaw in Flaw if found[flaw]]

    def advice(self, limits: Self) -> str:
        """What to mend first, or nothing."""
        return next((flaw.advice for flaw in self.flaws(limits)), "")


_measured: WeakKeyDictionary[Face, Quality] = WeakKeyDictionary()

# Checked against the public sets, where the first turns away one real picture in 3,700. Faces that are more
# blurred than it allows look alike to SFace.
TO_NAME = Quality(in_frame=0.6, px_per_mm=0.15, brightness=18, washed_out=0.7, yaw_deg=115, pitch_deg=65, sharpness=0.4)
TO_ENROL = Quality(
    in_frame=0.95, px_per_mm=0.45, brightness=45, washed_out=0.3, yaw_deg=15, pitch_deg=22, sharpness=0.5
)
TO_ENROL_SIDE = TO_ENROL._replace(in_frame=0.85, yaw_deg=100, pitch_deg=30)


def _sharpness(face: Face) -> float:
    """Fine detail over coarse detail, along the worst of four directions, since motion blurs only one."""
    lens = face.frame.intrinsics
    grey = cv2.cvtColor(face.frame.colour[face.box_px.within(lens.width, lens.height).slices], cv2.COLOR_RGB2GRAY)
    factor = min(SHARPNESS_PX_PER_MM / face.px_per_mm, 1.0)
    size = max(round(grey.shape[1] * factor), 8), max(round(grey.shape[0] * factor), 8)
    fine = cv2.resize(grey.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    fine = cv2.GaussianBlur(fine, (0, 0), 0.8)  # or the sensor's noise would pass for detail
    coarse = cv2.GaussianBlur(fine, (0, 0), 2.0)
    ratios = [_curvature(coarse, *step) / _curvature(fine, *step) for step in ((0, 1), (1, 0), (1, 1), (1, -1))]
    return 1 - max(ratios)


def _curvature(grey: Array, down: int, across: int) -> float:
    kernel = np.zeros((3, 3), np.float32)
    kernel[1, 1], kernel[1 + down, 1 + across], kernel[1 - down, 1 - across] = -2, 1, 1
    return float(cv2.norm(cv2.filter2D(grey, -1, kernel)[2:-2, 2:-2])) + 1e-3


def _is_covered(appearance: Appearance) -> bool:
    """A mask gives the nose and the mouth one colour that the skin by the eyes lacks. A beard spares the nose."""
    samples = [_channels_at(appearance, appearance.seen & region) for region in _eyes_nose_and_mouth()]
    if min(each.shape[1] for each in samples) < 8:
        return False
    upper = np.log(_quantiles(samples[0], UPPER_FACE_SHARES).T + 10)
    nose, mouth = (np.log(_quantiles(colours, 0.5) + 10) for colours in samples[1:])
    # Under a cap's peak or behind dark glasses, it is the upper face that differs, and the lower one is skin.
    if nose[0] - nose[1:].max() > MIN_SKIN_REDNESS:
        return False
    return bool(min(_colour_gap(nose, upper), _colour_gap(mouth, upper)) > 1 and _colour_gap(nose, mouth[None]) < 1)


@cache
def _eyes_nose_and_mouth() -> tuple[Array, Array, Array]:
    x, y, _ = np.moveaxis(face_grid().points_mm, -1, 0)
    return (y > -62) & (y < -14), (np.abs(x) < 30) & (np.abs(y) < 10), (np.abs(x) < 45) & (y > 18) & (y < 65)


def _channels_at(appearance: Appearance, places: Array) -> Array:
    """A row for each channel, which NumPy reduces and sorts several times as fast as a column."""
    return appearance.colour.reshape(-1, 3).T.compress(places.ravel(), axis=1)


def _quantiles(values: Array, shares: Array | float) -> Array:
    """Along the last axis, by nearest rank. NumPy's own takes ten times as long on so few."""
    ranks = np.rint(shares * (values.shape[-1] - 1)).astype(int)
    quantiles: Array = np.sort(values, kind="stable")[..., ranks].astype(float)  # a radix sort, for bytes
    return quantiles


def _colour_gap(log_colour: Array, others: Array) -> float:
    """To the nearest of the others; 1 is more than light and shade do to skin."""
    difference = log_colour - others
    level = difference.mean(axis=1)
    tint = np.linalg.norm(difference - level[:, None], axis=1)
    return float(np.hypot(level / 0.8, tint / 0.14).min())
