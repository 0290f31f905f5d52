"""Where calibrations are kept. A site's own, from `sidelong calibrate`, comes before the one that is shipped."""

import io
from dataclasses import fields
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from core.errors import SidelongError
from core.matching.calibration import Calibration
from core.runtime import home
from resources import RESOURCES

SHIPPED = RESOURCES / "calibration"
SCORING_VERSION = 3  # raised when a method's likenesses change, so that a site's older calibrations are not used
STATISTIC = "statistics."


def site_folder() -> Path:
    return home.data_folder() / "calibration" / f"v{SCORING_VERSION}"


def file_name(key: str) -> str:
    return f"{key.replace('/', '-')}.npz"


def calibration_file(key: str) -> Path | None:
    """The file in force for a `Variant.key`, if there is any."""
    return next((path for folder in (site_folder(), SHIPPED) if (path := folder / file_name(key)).is_file()), None)


def read_calibration(path: Path) -> Calibration:
    try:
        with np.load(io.BytesIO(path.read_bytes())) as file:
            arrays = {name: array if array.ndim else array.item() for name, array in file.items()}
        statistics = {name.removeprefix(STATISTIC): arrays.pop(name) for name in list(arrays) if STATISTIC in name}
        return Calibration(**arrays, statistics=statistics)
    except (OSError, ValueError, TypeError, EOFError, BadZipFile) as error:
        raise SidelongError(f"{path} is damaged. Delete it, or run `sidelong calibrate` again.") from error


def packed_calibration(calibration: Calibration) -> bytes:
    arrays = {field.name: getattr(calibration, field.name) for field in fields(calibration)}
    arrays |= {STATISTIC + name: array for name, array in arrays.pop("statistics").items()}
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    return packed.getvalue()
