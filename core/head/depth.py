"""Depth filtering that respects holes and edges (section 2.1 of the rendering paper)."""

from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Array, Box, Frame, Intrinsics
from core.runtime.jit import compiled

GAUSSIAN_SIGMA_MM = 2.0
EDGE_STEP_MM = 25.0  # a larger step between neighbours is one surface in front of another
MIN_VALID_NEIGHBOURS = 5  # of the nine in a median's window; fewer leave a hole open
WORKING_PX_PER_MM = 0.36  # finer depth than this does not improve a fit
WORKING_RADIUS_MM = 210.0


class DepthMap(NamedTuple):
    """Depth without its colour, for the stages that run on every frame."""

    depth_mm: Array
    intrinsics: Intrinsics

    @classmethod
    def sampled(cls, frame: Frame, box: Box, factor: float) -> "DepthMap":
        """A box of the frame, thinned by `factor` if that is below 1."""
        assert frame.depth_mm is not None
        box = box.within(frame.intrinsics.width, frame.intrinsics.height)
        size = max(round(box.width * min(factor, 1)), 1), max(round(box.height * min(factor, 1)), 1)
        depth_mm = cv2.resize(frame.depth_mm[box.slices], size, interpolation=cv2.INTER_NEAREST_EXACT)
        return cls(np.ascontiguousarray(depth_mm, np.float32), frame.intrinsics.cropped(box).resized(*size))

    @classmethod
    def around(cls, frame: Frame, centre_mm: Array) -> "DepthMap":
        """Clean depth of a head and its surroundings, at a size that does not depend on its distance."""
        px_per_mm = frame.intrinsics.fx / float(centre_mm[2])
        box = Box.about(frame.intrinsics.project(centre_mm), WORKING_RADIUS_MM * px_per_mm)
        depth_mm, lens = cls.sampled(frame, box, WORKING_PX_PER_MM / px_per_mm)
        return cls(clean_depth(depth_mm, px_per_mm=min(px_per_mm, WORKING_PX_PER_MM)), lens)

    def behind(self, points_mm: Array) -> Array:
        """The measured depth on the line of sight through each point; 0 where there is none."""
        columns, rows = np.rint(self.intrinsics.project(points_mm)).astype(np.intp).T
        inside = (columns >= 0) & (columns < self.intrinsics.width) & (rows >= 0) & (rows < self.intrinsics.height)
        measured: Array = self.depth_mm[rows * inside, columns * inside] * inside
        return measured


def clean_depth(depth_mm: Array, *, px_per_mm: float) -> Array:
    """A 3x3 median, then a Gaussian, both over valid pixels only. Pinholes close; larger holes stay holes."""
    sigma_px = max(GAUSSIAN_SIGMA_MM * px_per_mm, 0.6)
    reach = int(np.ceil(2 * sigma_px))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma_px) ** 2).astype(np.float32)
    depth_mm = np.ascontiguousarray(depth_mm, np.float32)
    median = _mend_median(depth_mm, cv2.medianBlur(depth_mm, 3))
    return _blur_columns_and_transpose(_blur_columns_and_transpose(median.T.copy(), weights), weights).T.copy()


@compiled
def _mend_median(depth: Array, result: Array) -> Array:
    """Redoes the median where its window holds a hole or the border, which a plain median counts as depths."""
    rows, columns = depth.shape
    ordered = np.empty(9, np.float32)
    for y in range(rows):
        for x in range(columns):
            if 0 < y < rows - 1 and 0 < x < columns - 1:
                least = depth[y, x]
                for v in range(y - 1, y + 2):
                    least = min(least, depth[v, x - 1], depth[v, x], depth[v, x + 1])
                if least > 0:
                    continue
            count = 0
            for v in range(max(y - 1, 0), min(y + 2, rows)):
                for u in range(max(x - 1, 0), min(x + 2, columns)):
                    value = depth[v, u]
                    if value > 0:
                        # Insertion by min and max has no branch for noise to mispredict.
                        for slot in range(count):
                            ordered[slot], value = min(ordered[slot], value), max(ordered[slot], value)
                        ordered[count] = value
                        count += 1
            is_enough = count >= MIN_VALID_NEIGHBOURS or (depth[y, x] > 0 and count >= 3)
            result[y, x] = ordered[count // 2] if is_enough else 0
    return result


@compiled
def _blur_columns_and_transpose(depth: Array, weights: Array) -> Array:
    rows, columns = depth.shape
    reach = len(weights) // 2
    result = np.zeros((columns, rows), np.float32)
    totals, shares = np.empty(columns, np.float32), np.empty(columns, np.float32)
    for y in range(rows):
        centres, totals[:], shares[:] = depth[y], 0, 0
        for v in range(max(y - reach, 0), min(y + reach + 1, rows)):
            # Whole rows at a time and without a branch, which the compiler turns into vector instructions.
            others, weight = depth[v], weights[v - y + reach]
            for x in range(columns):
                step = others[x] - centres[x]
                share = weight * np.float32((others[x] > 0) & (abs(step) < EDGE_STEP_MM))
                totals[x] += share * step
                shares[x] += share
        for x in range(columns):
            if centres[x] > 0:
                result[x, y] = centres[x] + totals[x] / shares[x]
    return result
