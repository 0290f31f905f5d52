"""Reads a photograph, or an RGB-D capture with its depth and intrinsics, as a frame."""

from pathlib import Path

import numpy as np

from core.frame import Array, Frame
from core.runtime.inputs import FileError, opened
from sensors.files import pictures
from sensors.files.intrinsics import read_intrinsics
from sensors.files.layout import companions

# Depth cameras see faces between these distances. A scene that lies outside them has been given the wrong unit.
NEAREST_SCENE_MM = 150
FARTHEST_SCENE_MM = 6000
SATURATED = 65535
UNIT_SAMPLE_STEP = 17  # sorting every pixel took a tenth of the time to read a capture


def read_frame(path: Path) -> Frame:
    """Reads a photograph, or an RGB-D capture given its colour picture. Any fault raises `FileError`."""
    with opened(path, max_mb=pictures.MAX_FILE_MB):  # A missing file is reported ahead of its missing companions.
        others = companions(path)
    if others is None:
        return pictures.read_photograph(path)
    intrinsics, depth_unit_mm = read_intrinsics(others.intrinsics)
    colour, depth = pictures.read_colour(path), pictures.read_depth(others.depth)
    if depth.shape != colour.shape[:2]:
        raise FileError(
            others.depth,
            f"the depth is {_size(depth)} but {path.name} is {_size(colour)}. Save the depth aligned to the colour.",
        )
    if depth.shape != (intrinsics.height, intrinsics.width):
        raise FileError(
            others.intrinsics,
            f"it describes a {intrinsics.width}x{intrinsics.height} camera but {path.name} is {_size(colour)}.",
        )
    measured = (depth > 0) & (depth != SATURATED)
    if measured.any():
        sample = depth[measured][::UNIT_SAMPLE_STEP]
        near_mm, middle_mm = (float(level) * depth_unit_mm for level in np.percentile(sample, [2, 50]))
        if middle_mm < NEAREST_SCENE_MM or near_mm > FARTHEST_SCENE_MM:
            raise FileError(
                others.depth,
                f"the depth unit is implausible: at {depth_unit_mm / 1000:g} m a unit, the scene is "
                f"{middle_mm / 1000:.3g} m away. Set depth_unit_m in {others.intrinsics.name} (0.001 for millimetres).",
            )
    depth_mm = (depth * measured * depth_unit_mm).astype(np.float32)
    return Frame(colour, depth_mm, intrinsics).shrunk(pictures.LONGEST_SIDE_PX / max(depth.shape))


def _size(picture: Array) -> str:
    return f"{picture.shape[1]}x{picture.shape[0]}"
