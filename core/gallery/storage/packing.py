"""Templates and captures as bytes, without loss. Nothing that is read here can run code or claim much memory.

Named arrays are a 4-byte length, a JSON list of [name, dtype, shape], and then each array's bytes in C order.
"""

import json
import math
import zlib
from collections.abc import Mapping
from dataclasses import astuple
from functools import lru_cache
from typing import Any

import cv2
import msgspec
import numpy as np

from core.frame import Array, Frame, Intrinsics
from core.gallery.errors import DamagedError
from core.head.face import Face
from core.head.geometry import HeadPose

MAX_CAPTURE_BYTES = 2_000_000  # unpacked; the largest head region takes 1.2 MB
NUMBER_KINDS = "biuf"
THUMBNAIL_PX = 128
THUMBNAIL_REACH = 0.72  # half the thumbnail's side, as a share of the face's longer side


def pack_arrays(arrays: Mapping[str, Array]) -> bytes:
    plain = {name: np.asarray(array) for name, array in arrays.items()}
    if any(array.dtype.kind not in NUMBER_KINDS for array in plain.values()):
        raise TypeError("Only arrays of numbers can be stored.")
    listing = json.dumps([[name, array.dtype.str, array.shape] for name, array in plain.items()]).encode()
    return b"".join([len(listing).to_bytes(4), listing, *(array.tobytes() for array in plain.values())])


def unpack_arrays(packed: bytes) -> dict[str, Array]:
    """The inverse of `pack_arrays`. It returns copies, so the arrays are aligned and writeable."""
    layout = _layout(packed[4 : 4 + int.from_bytes(packed[:4])])
    return {name: np.ndarray(shape, dtype, packed, offset).copy() for name, dtype, shape, offset in layout}


@lru_cache(maxsize=8)  # templates share a few layouts, and parsing one costs as much as copying the arrays
def _layout(listing: bytes) -> list[tuple[str, np.dtype[Any], tuple[int, ...], int]]:
    layout, offset = [], 4 + len(listing)
    for name, code, shape in msgspec.json.decode(listing, type=list[tuple[str, str, tuple[int, ...]]]):
        if (dtype := np.dtype(code)).kind not in NUMBER_KINDS or min(shape, default=0) < 0:
            raise ValueError("not an array of numbers")
        layout.append((name, dtype, shape, offset))
        offset += math.prod(shape) * dtype.itemsize
    return layout


def pack_capture(face: Face) -> bytes:
    frame, pose = face.frame, face.pose
    arrays = {
        "colour": frame.colour,
        "depth_mm": frame.depth_mm,
        "lens": np.array(astuple(frame.intrinsics)[2:], np.float64),
        "rotation": pose.rotation,
        "translation_mm": pose.translation_mm,
        "keypoints_px": face.keypoints_px,
        "numbers": np.array([frame.time_s, pose.scale, face.confidence, face.fitted_to_depth], np.float64),
    }
    return zlib.compress(pack_arrays({name: array for name, array in arrays.items() if array is not None}), level=1)


def unpack_capture(packed: bytes) -> Face:
    try:
        arrays = unpack_arrays(zlib.decompressobj().decompress(packed, MAX_CAPTURE_BYTES))
        colour, depth_mm, keypoints_px = arrays["colour"], arrays.get("depth_mm"), arrays.get("keypoints_px")
        height, width, channels = colour.shape
        if channels != 3 or colour.dtype != np.uint8 or not colour.size:
            raise ValueError("not a colour picture")
        time_s, scale, confidence, fitted_to_depth = arrays["numbers"].tolist()
        depth_mm = None if depth_mm is None else depth_mm.reshape(height, width)
        frame = Frame(colour, depth_mm, Intrinsics(width, height, *arrays["lens"].tolist()), time_s)
        pose = HeadPose(arrays["rotation"].reshape(3, 3), arrays["translation_mm"].reshape(3), scale)
        geometry = [arrays["lens"], pose.rotation.ravel(), pose.translation_mm, arrays["numbers"]]
        if not np.isfinite(np.concatenate(geometry)).all() or min(scale, pose.translation_mm[2]) <= 0:
            raise ValueError("not a head before a lens")
    except (zlib.error, ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise DamagedError("A capture is damaged or too large.") from None
    return Face(frame, pose, bool(fitted_to_depth), keypoints_px, confidence)


def pack_thumbnail(face: Face) -> bytes:
    """A square JPEG around the face."""
    box, colour = face.box_px, face.frame.colour
    side_px = int(np.clip(2 * THUMBNAIL_REACH * max(box.width, box.height), 1, max(colour.shape[:2])))
    square = cv2.getRectSubPix(colour, (side_px, side_px), ((box.left + box.right) / 2, (box.top + box.bottom) / 2))
    small = cv2.resize(square, (THUMBNAIL_PX, THUMBNAIL_PX), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()


def unpack_thumbnail(packed: bytes) -> Array | None:
    return cv2.imdecode(np.frombuffer(packed, np.uint8), cv2.IMREAD_COLOR_RGB)
