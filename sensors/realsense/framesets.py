"""Converts the SDK's framesets to frames."""

from typing import Any

import cv2
import numpy as np

from core.frame import Frame
from sensors.realsense.lens import Lens
from sensors.realsense.sdk import load_sdk

# The colour formats that can be used, best first. The viewer records YUYV, as the camera sends it, to save space.
TO_RGB = {
    "rgb8": None,
    "bgr8": cv2.COLOR_BGR2RGB,
    "rgba8": cv2.COLOR_RGBA2RGB,
    "bgra8": cv2.COLOR_BGRA2RGB,
    "yuyv": cv2.COLOR_YUV2RGB_YUYV,
    "uyvy": cv2.COLOR_YUV2RGB_UYVY,
    "y8": cv2.COLOR_GRAY2RGB,
}
MAX_SKEW_FRAMES = 2  # The two sensors are not triggered together, so one frame apart is normal.


class FramesetReader:
    """Checks and converts the framesets of one run of one pipeline."""

    def __init__(self) -> None:
        rs = load_sdk()
        self._align = rs.align(rs.stream.color)
        self._lens: Lens | None = None
        self._latest = {"colour": -1, "depth": -1}

    def fault_in(self, frameset: Any) -> str | None:
        """What is wrong with this pair of frames, or None. When one stream dies, the SDK repeats its last frame."""
        colour, depth = frameset.get_color_frame(), frameset.get_depth_frame()
        for stream, frame in (("colour", colour), ("depth", depth)):
            # A lower number is no fault: the counter starts again when a sensor restarts.
            if not frame or frame.frame_number == self._latest[stream]:
                return f"its {stream} stream has stopped"
        on_one_clock = colour.frame_timestamp_domain == depth.frame_timestamp_domain
        period_ms = 1000 / min(colour.profile.fps(), depth.profile.fps())
        if on_one_clock and abs(colour.timestamp - depth.timestamp) > MAX_SKEW_FRAMES * period_ms:
            return "its colour and depth are out of step"
        self._latest = {"colour": colour.frame_number, "depth": depth.frame_number}
        return None

    def frame(self, frameset: Any, *, time_s: float) -> Frame:
        """Convert a frameset, copying its pixels: the stream stalls if a few of the SDK's own buffers are held."""
        colour = frameset.get_color_frame()
        if self._lens is None:
            aligner = self._align.get_info(load_sdk().camera_info.name)
            self._lens = Lens(colour.profile.as_video_stream_profile().get_intrinsics(), aligner=aligner)
        unit_mm = np.float32(1000 * frameset.get_depth_frame().get_units())
        depth_mm = np.asanyarray(self._align.process(frameset).get_depth_frame().get_data()) * unit_mm
        pixels = np.asanyarray(colour.get_data()).view(np.uint8).reshape(colour.height, colour.width, -1)
        conversion = TO_RGB[colour.profile.format().name]
        rgb = pixels.copy() if conversion is None else cv2.cvtColor(pixels, conversion)
        return self._lens.frame(rgb, depth_mm, time_s=time_s)
