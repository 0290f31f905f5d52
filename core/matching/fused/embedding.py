"""The network's embeddings of a face: from a few crops of its picture, and from renderings of other poses."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import cv2
import numpy as np

from core.frame import Array
from core.head.face import Face
from core.head.pose.network import placement_near
from core.head.pose.placement import Placement
from core.matching.fused.alignment import keypoint_crop, levelled_crop, rendered_crop
from core.matching.networks.embedder import Embedder
from core.matching.protocol import Template
from core.views.surface import surface_of, with_unmapped_colour_filled

# Measured on the profiles of CFP, FRMDB and London: further crops add nothing.
ENROLMENT_CROPS, PROBE_CROPS = 4, 3
KEPT_YAW, KEPT_TILT = 0.87, 0.6  # in the second crop
# The yaws and tilts that stand in for a side view, and for a raised or bowed head.
RENDERED_POSES_DEG = ((-65.0, 20.0), (65.0, -20.0)), ((0.0, -40.0), (0.0, 40.0))
MAX_GREY_TINT = 1.0  # the mean gap between red and green, in levels, that a video codec may leave in a grey picture


class Crops:
    """One face, framed in up to four ways. Each is cut and embedded when it is first needed."""

    def __init__(self, embedder: Embedder, face: Face, *, is_stored: bool = False) -> None:
        # Cut as a stored capture is, or the two would differ by what lies beyond a profile.
        face = face.head_region(max_px=math.inf)
        colour, placement = with_unmapped_colour_filled(face.frame).colour, Placement.of(face)
        # The crops need the pose network's pose. Depth gives another, and so may the version that stored a capture.
        if face.fitted_to_depth or is_stored:
            placement = placement_near(colour, placement) or placement
        self._embedder, self._waiting = embedder, _crops(colour, placement, face.keypoints_px)
        self._sums: list[Array] = []
        # Mirror images are pooled, so left and right are one.
        self.pose_deg = np.array([abs(placement.yaw_deg), placement.tilt_deg])
        red, green, _ = cv2.split(colour[::8, ::8])
        self.is_grey = cv2.norm(red, green, cv2.NORM_L1) < MAX_GREY_TINT * red.size

    @property
    def embedded_count(self) -> int:
        return len(self._sums)

    def embedding(self, count: int) -> Array:
        """The mean of the first `count` crops' embeddings. Its length tells how clearly the network saw the face."""
        for crop in islice(self._waiting, max(count - len(self._sums), 0)):
            self._sums.append(self._embedder(crop) + (self._sums[-1] if self._sums else 0))
        sums = self._sums[:count]
        return sums[-1] / len(sums)

    def finish(self, count: int) -> None:
        """Embeds so many crops, and lets go of the picture."""
        self.embedding(count)
        self._waiting = iter(())


class PooledCrops:
    """The crops of several frames of one face. Their mean embedding has less of each frame's noise."""

    def __init__(self, frames: Sequence[Crops]) -> None:
        self._frames, self.pose_deg = frames, np.mean([each.pose_deg for each in frames], axis=0)
        self.is_grey = frames[-1].is_grey

    def embedding(self, count: int) -> Array:
        """Pools each frame's first crop with the further crops of one frame, as those differ little between frames.

        It has that frame's length, since frames that differ were not seen less clearly.
        """
        # The newest frame, unless another's further crops are embedded already.
        fullest = max(reversed(self._frames), key=lambda each: each.embedded_count)
        full = fullest.embedding(count)
        others = sum(each.embedding(1) for each in self._frames if each is not fullest)
        pooled: Array = unit(others + count * full) * np.linalg.norm(full)
        return pooled


def _crops(colour: Array, placement: Placement, keypoints_px: Array | None) -> Iterator[Array]:
    yield levelled_crop(colour, placement)
    yield cv2.flip(levelled_crop(colour, placement, kept_yaw=KEPT_YAW, kept_tilt=KEPT_TILT), 1)
    if keypoints_px is not None:
        yield (crop := keypoint_crop(colour, keypoints_px))
        yield cv2.flip(crop, 1)


def embeddings_of(embedder: Embedder, crops: Sequence[Crops], frontal: Face) -> Template:
    """A template's entries. They hold nothing that was calibrated, so a new calibration needs no rebuild."""
    surface = surface_of(frontal)
    rendered = [sum(embedder(rendered_crop(surface, *pose)) for pose in poses) for poses in RENDERED_POSES_DEG]
    return {
        "embeddings": np.array([each.embedding(ENROLMENT_CROPS) for each in crops], np.float16),
        "poses": np.array([each.pose_deg for each in crops], np.float16),
        "rendered": unit(np.array(rendered)).astype(np.float16),
    }


def unit(vectors: Array) -> Array:
    units: Array = vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-18)[..., None]
    return units
