"""A template's stamp. A stored template with another stamp is made again from its captures."""

import hashlib
from pathlib import Path

from core.head.model import MEAN_HEAD_FILE
from core.head.pose.placement import NETWORK_FILE

SHARED_DATA = (MEAN_HEAD_FILE, NETWORK_FILE)


def stamp_of(version: int, *inputs: Path | str) -> str:
    """A hash of a method's template version, its fitted files and settings, and the files that all methods use.

    Code is left out, so that a reworded comment rebuilds nothing. Raise `version` when `describe` gives other values.
    """
    return hashlib.sha256(b"".join(map(_digest, (str(version), *SHARED_DATA, *inputs)))).hexdigest()[:32]


def _digest(source: Path | str) -> bytes:
    # A checkout on Windows has other line ends, and must share templates with the other kiosks.
    content = source.encode() if isinstance(source, str) else source.read_bytes().replace(b"\r\n", b"\n")
    return hashlib.sha256(content).digest()
