"""The sources that can be had, and the one that a `--source` value names."""

from pathlib import Path
from typing import NamedTuple

from sensors.files.layout import PICTURE_SUFFIXES
from sensors.folder import FolderSource
from sensors.realsense import RealSenseCamera, RealSenseRecording, discover
from sensors.source import Source, SourceError
from sensors.video import VIDEO_SUFFIXES, VideoSource
from sensors.webcam import Webcam, webcams

REALSENSE_SUFFIXES = frozenset({".bag", ".db3"})
RECORDING_SUFFIXES = REALSENSE_SUFFIXES | VIDEO_SUFFIXES
CHOICES = "A source is realsense[:SERIAL], webcam[:N], simulator, a .bag, .db3 or video file, or a folder of frames."


class SourceChoice(NamedTuple):
    spec: str
    label: str
    has_depth: bool


def available_sources() -> list[SourceChoice]:
    """The cameras that are plugged in, those with depth first. None of them is switched on."""
    return [
        *(SourceChoice(f"realsense:{device.serial}", device.label, has_depth=True) for device in discover().devices),
        *(SourceChoice(f"webcam:{number}", name, has_depth=False) for number, name in webcams().items()),
    ]


def source_named(spec: str) -> Source:
    """Not yet opened. A camera need not be plugged in, but a file must exist. `./webcam` names a folder."""
    kind, _, detail = (part.strip() for part in spec.partition(":"))
    match kind.casefold():
        case "realsense":
            return RealSenseCamera(detail or None)
        case "webcam" if not detail:
            return Webcam()
        case "webcam" if detail.isdecimal() and len(detail) <= 2:
            return Webcam(int(detail))
        case "simulator" if not detail:
            from sensors.simulator import SimulatorSource

            return SimulatorSource()
        case "" | "webcam" | "simulator":
            raise SourceError(f'"{spec}" is not a source. {CHOICES}')
    try:
        return _recording(Path(spec).expanduser())
    except (OSError, RuntimeError) as error:
        raise SourceError(f"{spec}: this cannot be read ({error}).") from error


def _recording(path: Path) -> Source:
    suffix = path.suffix.casefold()
    if path.is_dir():
        return FolderSource(path)
    if not path.is_file():
        raise SourceError(f"{path}: there is no such file or folder. {CHOICES}")
    if suffix in REALSENSE_SUFFIXES:
        return RealSenseRecording(path)
    if suffix in VIDEO_SUFFIXES:
        return VideoSource(path)
    if suffix in PICTURE_SUFFIXES:
        raise SourceError(f'{path}: this is one picture. Name its folder to play it, or run "sidelong identify".')
    raise SourceError(f"{path}: this kind of file cannot be played. {CHOICES}")
