"""Lists the two model files, finds them, and checks them against their hashes."""

import hashlib
import os
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.runtime import home


@dataclass(frozen=True)
class ModelFile:
    purpose: str
    repository: str
    revision: str
    name: str
    size_bytes: int
    sha256: str
    licence: str


MODEL_FILES = (
    ModelFile(
        purpose="face detector (YuNet)",
        repository="opencv/face_detection_yunet",
        revision="3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
        name="face_detection_yunet_2023mar_int8bq.onnx",
        size_bytes=122_489,
        sha256="49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
        licence="MIT",
    ),
    ModelFile(
        purpose="face embedder (SFace)",
        repository="opencv/face_recognition_sface",
        revision="3d7082438a6e4551e840c9b2bb60b71e8da4b524",
        name="face_recognition_sface_2021dec_int8bq.onnx",
        size_bytes=10_667_852,
        sha256="fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
        licence="Apache-2.0",
    ),
)
REMEDY = (
    'Click Download in the window, run "sidelong models download", or point SIDELONG_MODELS at a folder that holds '
    "the files."
)


class ModelPaths(NamedTuple):
    detector: Path
    embedder: Path


class Condition(StrEnum):
    READY = "ready"
    MISSING = "missing"
    CUT_SHORT = "cut short"
    WRONG = "not the expected file (its SHA-256 differs)"
    UNREADABLE = "not readable"


class ModelStatus(NamedTuple):
    file: ModelFile
    path: Path
    condition: Condition


def models_folder() -> Path:
    named = os.environ.get("SIDELONG_MODELS")
    return Path(named).expanduser() if named else home.data_folder() / "models"


def model_status() -> list[ModelStatus]:
    """Each file's condition. It is cheap enough to poll, as a file is hashed again only when it has changed."""
    folder = models_folder()
    return [ModelStatus(file, folder / file.name, _condition(file, folder / file.name)) for file in MODEL_FILES]


def model_paths() -> ModelPaths | None:
    """The paths of both files, or None if either is missing or damaged."""
    statuses = model_status()
    if all(status.condition is Condition.READY for status in statuses):
        return ModelPaths(*(status.path for status in statuses))
    return None


def model_fault() -> str | None:
    """Why `model_paths` gives None, with the remedy."""
    faults = [status for status in model_status() if status.condition is not Condition.READY]
    if not faults:
        return None
    if [status.condition for status in faults] == [Condition.MISSING] * len(MODEL_FILES):
        return f"The model files are not in {models_folder()}. {REMEDY}"
    return " ".join([*(f"{status.path} is {status.condition}." for status in faults), REMEDY])


def _condition(file: ModelFile, path: Path) -> Condition:
    try:
        status = path.stat()
        if status.st_size < file.size_bytes:
            return Condition.CUT_SHORT
        if status.st_size > file.size_bytes or _sha256(path, status.st_ino, status.st_ctime_ns) != file.sha256:
            return Condition.WRONG
    except FileNotFoundError:
        return Condition.MISSING
    except OSError:
        return Condition.UNREADABLE
    return Condition.READY


@lru_cache(maxsize=8)
def _sha256(path: Path, _inode: int, _changed_ns: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
