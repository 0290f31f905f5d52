"""One frame from a source, and the conventions that all code shares.

- Colour is RGB ``uint8``, shaped (rows, columns, 3).
- Depth is ``float32`` millimetres along z, registered to colour, with 0 for none.
- Camera axes: x right, y down, z away from the camera. Pixel coordinates are (x, y), with centres on integers.
- Angles are degrees. Yaw is positive when the nose points to the image's right, pitch when it points up, and roll
  when the head leans clockwise in the image.
- Pictures are mirrored for display only.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Focal lengths, in longer sides of the picture, for cameras that do not report theirs.
PHOTOGRAPH_FOCAL_PER_SIDE = 2.0  # A portrait lens. Pose from landmarks hardly depends on it.
WEBCAM_FOCAL_PER_SIDE = 0.87  # 60° across, the middle of the 50° to 70° that ordinary webcams see.

ROTATIONS = (0, 90, 180, 270)
_OPENCV_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


class Box(NamedTuple):
    """A rectangle of pixels; `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points_px: Array) -> Self:
        (left, top), (right, bottom) = points_px.min(axis=0).tolist(), points_px.max(axis=0).tolist()
        return cls(math.floor(left), math.floor(top), math.ceil(right) + 1, math.ceil(bottom) + 1)

    @classmethod
    def about(cls, centre_px: Array, reach_px: float) -> Self:
        return cls.around(np.array([centre_px - reach_px, centre_px + reach_px]))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def within(self, width: int, height: int) -> "Box":
        """The part inside a picture of this size; never empty."""
        left, top = min(max(self.left, 0), width - 1), min(max(self.top, 0), height - 1)
        return Box(left, top, min(max(self.right, left + 1), width), min(max(self.bottom, top + 1), height))


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in pixels."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def assumed(cls, width: int, height: int, *, focal_per_side: float = PHOTOGRAPH_FOCAL_PER_SIDE) -> Self:
        """A stand-in for a camera that tells nothing about its lens."""
        focal = focal_per_side * max(width, height)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    def project(self, points_mm: Array) -> Array:
        """Points (..., 3) to pixels (..., 2)."""
        pixels: Array = points_mm[..., :2] / points_mm[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)
        return pixels

    def deproject(self, pixels: Array, depth_mm: Array | float) -> Array:
        """Pixels (..., 2) at depths (...) to points (..., 3)."""
        x = (pixels[..., 0] - self.cx) / self.fx * depth_mm
        y = (pixels[..., 1] - self.cy) / self.fy * depth_mm
        return np.stack([x, y, np.broadcast_to(depth_mm, np.shape(x))], axis=-1)

    def point_cloud(self, depth_mm: Array) -> Array:
        """A whole depth picture to points (rows, columns, 3). Holes land on the origin."""
        x = ((np.arange(self.width) - self.cx) / self.fx).astype(np.float32)
        y = ((np.arange(self.height) - self.cy) / self.fy).astype(np.float32)
        return np.stack([x * depth_mm, y[:, None] * depth_mm, depth_mm], axis=-1)

    def cropped(self, box: Box) -> "Intrinsics":
        return replace(self, width=box.width, height=box.height, cx=self.cx - box.left, cy=self.cy - box.top)

    def resized(self, width: int, height: int) -> "Intrinsics":
        across, down = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * across - 0.5, (self.cy + 0.5) * down - 0.5
        return Intrinsics(width, height, self.fx * across, self.fy * down, cx, cy)

    def rotated(self, degrees_clockwise: int) -> "Intrinsics":
        lens = self
        for _ in range(ROTATIONS.index(degrees_clockwise % 360)):
            lens = Intrinsics(lens.height, lens.width, lens.fy, lens.fx, lens.height - 1 - lens.cy, lens.cx)
        return lens


class Original(NamedTuple):
    """The size of a picture as its file or camera gave it, and how it has since been turned, and then mirrored."""

    width: int
    height: int
    turned_deg: int = 0  # clockwise
    is_mirrored: bool = False


@dataclass(frozen=True, eq=False)
class Frame:
    """Colour, with depth unless it is a plain photograph. `time_s` is the source's own clock and never runs back."""

    colour: Array
    depth_mm: Array | None
    intrinsics: Intrinsics
    time_s: float = 0.0
    original: Original | None = None  # set once the picture has been resized or turned

    @classmethod
    def photograph(cls, colour: Array, *, time_s: float = 0.0) -> Self:
        return cls(colour, None, Intrinsics.assumed(colour.shape[1], colour.shape[0]), time_s)

    @classmethod
    def webcam(cls, colour: Array, *, time_s: float = 0.0) -> Self:
        """A frame of a moving picture without depth, whose lens is taken to be a typical webcam's."""
        lens = Intrinsics.assumed(colour.shape[1], colour.shape[0], focal_per_side=WEBCAM_FOCAL_PER_SIDE)
        return cls(colour, None, lens, time_s)

    def rotated(self, degrees_clockwise: int) -> "Frame":
        """Colour, depth and intrinsics turned together by a multiple of 90°, as if the camera were mounted so."""
        intrinsics = self.intrinsics.rotated(degrees_clockwise)
        if (rotation := _OPENCV_ROTATIONS.get(degrees_clockwise % 360)) is None:
            return self
        depth_mm = None if self.depth_mm is None else cv2.rotate(self.depth_mm, rotation)
        turn_deg = -degrees_clockwise if self._original.is_mirrored else degrees_clockwise
        original = self._original._replace(turned_deg=(self._original.turned_deg + turn_deg) % 360)
        return Frame(cv2.rotate(self.colour, rotation), depth_mm, intrinsics, self.time_s, original)

    def mirrored(self) -> "Frame":
        lens = replace(self.intrinsics, cx=self.intrinsics.width - 1 - self.intrinsics.cx)
        depth_mm = None if self.depth_mm is None else cv2.flip(self.depth_mm, 1)
        original = self._original._replace(is_mirrored=not self._original.is_mirrored)
        return Frame(cv2.flip(self.colour, 1), depth_mm, lens, self.time_s, original)

    def cropped(self, box: Box) -> "Frame":
        """A copy, so that keeping a crop does not keep the rest of the scene."""
        box = box.within(self.intrinsics.width, self.intrinsics.height)
        depth_mm = None if self.depth_mm is None else self.depth_mm[box.slices].copy()
        return Frame(self.colour[box.slices].copy(), depth_mm, self.intrinsics.cropped(box), self.time_s)

    def shrunk(self, factor: float) -> "Frame":
        """Scaled down by `factor`, if that is below 1. Depth is sampled, as a mean would bridge holes and edges."""
        if factor >= 1:
            return self
        size = max(round(self.intrinsics.width * factor), 1), max(round(self.intrinsics.height * factor), 1)
        colour = cv2.resize(self.colour, size, interpolation=cv2.INTER_AREA)
        depth_mm = None
        if self.depth_mm is not None:
            depth_mm = cv2.resize(self.depth_mm, size, interpolation=cv2.INTER_NEAREST_EXACT)
        return Frame(colour, depth_mm, self.intrinsics.resized(*size), self.time_s, self._original)

    def box_in_original(self, box: Box) -> Box:
        """The part of a box that is inside this frame, in the pixels of the picture before it was resized or turned."""
        size, (width, height, turned_deg, is_mirrored) = (self.intrinsics.width, self.intrinsics.height), self._original
        left, top, right, bottom = np.divide(box.within(*size), size * 2).tolist()
        if is_mirrored:
            left, right = 1 - right, 1 - left
        for _ in range(ROTATIONS.index(turned_deg)):
            left, top, right, bottom = top, 1 - right, bottom, 1 - left
        return Box(round(left * width), round(top * height), round(right * width), round(bottom * height))

    @property
    def _original(self) -> Original:
        return self.original or Original(self.intrinsics.width, self.intrinsics.height)
