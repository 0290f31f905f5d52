"""Reads the `intrinsics.json` beside RGB-D captures, in our own format or Open3D's."""

import json
import math
from pathlib import Path
from typing import Any

from core.frame import Intrinsics
from core.runtime.inputs import FileError, opened

MAX_FILE_MB = 1
# From a fisheye to a long lens. A focal length in millimetres, or as a fraction of the width, falls outside.
FOCAL_PER_WIDTH = 0.1, 100.0
MOST_FOCAL_RATIO = 2.5  # pixels are at most twice as wide as they are high
FURTHEST_OFF_AXIS_DEG = 55  # a crop from the corner of a wide lens's picture


def read_intrinsics(path: Path) -> tuple[Intrinsics, float]:
    """The camera's pinhole model, and the unit of its depth pictures in millimetres."""
    with opened(path, max_mb=MAX_FILE_MB) as stream:
        try:
            document = json.load(stream)
        except (ValueError, RecursionError) as error:
            raise FileError(path, f"this is not valid JSON ({error}).") from error
    try:
        if not isinstance(document, dict):
            raise ValueError("it must be an object with width, height, fx, fy, cx and cy")
        fields = {key.strip().casefold(): value for key, value in document.items()}
        return _pinhole(fields), _depth_unit_mm(fields)
    except ValueError as error:
        raise FileError(path, f"{error}.") from None


def _pinhole(fields: dict[str, Any]) -> Intrinsics:
    if "intrinsic_matrix" in fields:
        match fields["intrinsic_matrix"]:
            case [fx, 0, 0, _, fy, 0, cx, cy, 1]:
                fields = fields | {"fx": fx, "fy": fy, "cx": cx, "cy": cy}
            case _:
                raise ValueError("intrinsic_matrix must be in Open3D's order: [fx, 0, 0, 0, fy, 0, cx, cy, 1]")
    width, height, fx, fy = (_positive(fields, key) for key in ("width", "height", "fx", "fy"))
    cx, cy = _number(fields, "cx"), _number(fields, "cy")
    if not (width.is_integer() and height.is_integer()):
        raise ValueError("width and height must be whole numbers of pixels")
    if not all(FOCAL_PER_WIDTH[0] <= focal / width <= FOCAL_PER_WIDTH[1] for focal in (fx, fy)):
        raise ValueError(f"fx {fx:g} and fy {fy:g} are implausible for a width of {width:g}. They must be in pixels")
    if 0 < cx < 1 and 0 < cy < 1:
        raise ValueError(f"cx {cx:g} and cy {cy:g} look like fractions of the picture. They must be in pixels")
    if max(fx / fy, fy / fx) > MOST_FOCAL_RATIO:
        raise ValueError(f"fx {fx:g} and fy {fy:g} differ too much to be one camera's")
    if math.hypot((cx - width / 2) / fx, (cy - height / 2) / fy) > math.tan(math.radians(FURTHEST_OFF_AXIS_DEG)):
        raise ValueError(f"cx {cx:g} and cy {cy:g} lie far outside the picture. Scale them with it")
    return Intrinsics(int(width), int(height), fx, fy, cx, cy)


def _depth_unit_mm(fields: dict[str, Any]) -> float:
    if "depth_unit_m" in fields:
        return 1000 * _positive(fields, "depth_unit_m")
    if "depth_scale" in fields:  # Open3D's: units in a metre.
        return 1000 / _positive(fields, "depth_scale")
    return 1.0


def _positive(fields: dict[str, Any], key: str) -> float:
    if (value := _number(fields, key)) <= 0:
        raise ValueError(f"{key} must be above 0, not {value:g}")
    return value


def _number(fields: dict[str, Any], key: str) -> float:
    if key not in fields:
        raise ValueError(f"{key} is missing")
    try:
        value = float(str(fields[key]))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{key} must be a number, not {json.dumps(fields[key]):.40}")
    return value
