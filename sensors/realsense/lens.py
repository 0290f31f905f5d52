"""Removal of the colour lens's distortion, since everything downstream assumes a pinhole camera."""

from typing import Any

import cv2
import numpy as np

from core.frame import Array, Frame, Intrinsics
from sensors.realsense.sdk import load_sdk

GRID_POINTS = 17


class Lens:
    def __init__(self, reported: Any, *, aligner: str) -> None:
        """`reported` is the SDK's intrinsics of the colour stream, and `aligner` the name of its `rs.align`."""
        # The SSE and NEON aligners skip every model but one (librealsense, src/proc/sse/sse-align.cpp), and so put
        # depth where a pinhole camera would see it. The others apply the model, and that has to be undone.
        is_vectorised = "SSE" in aligner or "NEON" in aligner
        self._depth_is_distorted = not is_vectorised or reported.model.name == "modified_brown_conrady"
        self._pinhole = Intrinsics(
            reported.width, reported.height, reported.fx, reported.fy, reported.ppx, reported.ppy
        )
        self._sources = self._source_pixels(reported) if any(reported.coeffs) else None

    def frame(self, colour: Array, depth_mm: Array, *, time_s: float) -> Frame:
        if self._sources is not None:
            colour = cv2.remap(colour, *self._sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            if self._depth_is_distorted:
                depth_mm = cv2.remap(depth_mm, *self._sources, cv2.INTER_NEAREST)
        return Frame(colour, depth_mm, self._pinhole, time_s)

    def _source_pixels(self, reported: Any) -> tuple[Array, Array]:
        """Where the real lens shows each pinhole pixel. The SDK's models are not OpenCV's, so the SDK is asked."""
        from scipy.interpolate import RectBivariateSpline  # Slow to import, and most cameras report no distortion.

        rs = load_sdk()
        xs, ys = np.linspace(0, reported.width - 1, GRID_POINTS), np.linspace(0, reported.height - 1, GRID_POINTS)
        rays = self._pinhole.deproject(np.stack(np.meshgrid(xs, ys), axis=-1), 1.0)
        seen = np.array([[rs.rs2_project_point_to_pixel(reported, ray) for ray in row] for row in rays.tolist()])
        rows, columns = np.arange(reported.height), np.arange(reported.width)
        x, y = (RectBivariateSpline(ys, xs, seen[..., axis])(rows, columns).astype(np.float32) for axis in (0, 1))
        return x, y
