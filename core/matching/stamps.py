"""A template's stamp, which changes whenever anything that made the template does."""

import hashlib
from functools import cache
from pathlib import Path

from core.head.model import MEAN_HEAD_FILE
from core.head.pose.placement import NETWORK_FILE

CORE = Path(__file__).parents[1]
# Every method draws on the head's geometry and on its rendering.
SHARED_CODE = (CORE / "head", CORE / "head" / "pose", CORE / "views")
SHARED_DATA = (MEAN_HEAD_FILE, NETWORK_FILE)


def stamp_of(*sources: Path | str) -> str:
    """A hash of what all methods share and of a method's own `sources`: files, folders of code, and settings."""
    return hashlib.sha256(b"".join(map(_digest, (*SHARED_CODE, *SHARED_DATA, *sources)))).hexdigest()[:32]


def _digest(source: Path | str) -> bytes:
    if isinstance(source, str):
        return hashlib.sha256(source.encode()).digest()
    files = sorted(source.glob("*.py")) if source.is_dir() else [source]
    return b"".join(_file_digest(file, file.stat().st_mtime_ns) for file in files)


@cache
def _file_digest(file: Path, _changed_ns: int) -> bytes:
    # A checkout on Windows has other line ends, and must share templates with the other kiosks.
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest()
