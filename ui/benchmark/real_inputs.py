"""A user's own recording or photographs, for the benchmark to run on."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from core.errors import SidelongError
from core.evaluation.samples import Role
from sensors.catalogue import source_named
from sensors.files import read_frame, read_manifest
from sensors.playback import frames_of
from sensors.samples import ROLES
from sensors.source import Source

MAX_PHOTOGRAPHS = 200  # more would not make the mean time any steadier


class Photographs(NamedTuple):
    """Pictures to identify, and by name those to enrol beforehand."""

    title: str
    probes: Sequence[Path]
    portraits: Mapping[str, Path]


def recording_at(spec: str) -> Source:
    source = source_named(spec)
    if not source.is_recording:
        raise SidelongError("The benchmark plays its frames twice, so --source must be a recording or a folder.")
    next(frames_of(source))  # a bad file is refused before anything has been measured
    return source


def listed_photographs(path: Path) -> Photographs:
    """An even sample of a manifest or a folder. Of the people in it, those with a row to `enrol` are enrolled."""
    rows = read_manifest(path).rows
    portraits = [row for row in rows if ROLES.get(row.extra.get("role", "").strip().casefold()) is Role.ENROL]
    others = sorted({row.file for row in rows} - {row.file for row in portraits})
    if not others:
        raise SidelongError(f"{path}: there is no picture to identify.")
    probes = others[:: -(-len(others) // MAX_PHOTOGRAPHS)]
    probed = {row.name for row in rows if row.file in probes}
    read_frame(probes[0])  # a bad file is refused before anything has been measured
    title = "/".join(path.resolve().parts[-2:])
    return Photographs(title, probes, {row.name: row.file for row in portraits if row.name in probed})
