"""What the sources that OpenCV reads have in common: videos and webcams."""

import os
from dataclasses import replace

import cv2

from core.frame import Array, Frame, Original
from sensors.files.pictures import LONGEST_SIDE_PX

MOST_PIXEL_ASPECT = 4.0  # Real formats stay within 2 to 1, so a larger value means a damaged header.


def quieten_opencv() -> None:
    """OpenCV and FFmpeg print their own account of each fault that we report, with a stream's password in it."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def pixel_aspect(capture: cv2.VideoCapture) -> float:
    """A pixel's true width over its height, in the frames as OpenCV gives them."""
    across, down = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if min(across, down) <= 0 or max(across / down, down / across) > MOST_PIXEL_ASPECT:
        return 1.0
    is_turned = capture.get(cv2.CAP_PROP_ORIENTATION_AUTO) and capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180
    return down / across if is_turned else across / down


def frame_from_opencv(bgr: Array, *, time_s: float, aspect: float = 1.0) -> Frame:
    """A frame with square pixels, from a picture whose pixels are `aspect` times as wide as they are high."""
    original = Original(bgr.shape[1], bgr.shape[0])
    if aspect != 1:
        bgr = cv2.resize(bgr, None, fx=max(aspect, 1), fy=max(1 / aspect, 1))
    frame = Frame.webcam(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), time_s=time_s)
    return replace(frame, original=original).shrunk(LONGEST_SIDE_PX / max(bgr.shape))
