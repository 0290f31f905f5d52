"""Detects single bad frames among good ones: black, flat, all noise, or suddenly without depth."""

import math

import cv2
import numpy as np

from core.frame import Array, Frame

LEAST_SHARE = 0.25  # a frame is bad below this share of the last good one's contrast or depth
BRIDGED_S = 0.5  # bad frames are skipped for this long at most, since a name stays on screen meanwhile
THUMBNAIL_SIZE = 16, 12  # Each of its pixels is a mean over enough samples to lose the noise.
SAMPLED_SIZE = 160, 120


class Dropouts:
    """Tells which frames to skip, so that one bad frame does not end a track.

    A source that stays dark is let through after `BRIDGED_S`: the screen then shows what it sends, and names nobody.
    """

    def __init__(self) -> None:
        self._good, self._good_at_s = np.zeros(2), -math.inf

    def is_dropout(self, frame: Frame) -> bool:
        content = _content(frame)
        if frame.time_s - self._good_at_s <= BRIDGED_S and (content < LEAST_SHARE * self._good).any():
            return True
        self._good, self._good_at_s = content, frame.time_s
        return False


def _content(frame: Frame) -> Array:
    """The coarse picture's contrast, and the share of it that has depth."""
    sampled = cv2.resize(frame.colour, SAMPLED_SIZE, interpolation=cv2.INTER_NEAREST)
    contrast = cv2.resize(sampled, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA).std(axis=(0, 1)).mean()
    return np.array([contrast, 0 if frame.depth_mm is None else np.mean(frame.depth_mm[::8, ::8] > 0)])
