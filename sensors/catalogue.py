"""The kinds of source, and the one that a `--source` value names. A new kind is one line in `KINDS`."""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, cast

from sensors.address import MALFORMED, PASSWORD_MARK, PASSWORD_VARIABLE, SCHEMES, Address, may_hold_password
from sensors.files.layout import PICTURE_SUFFIXES
from sensors.mounting import Mounted
from sensors.source import Source, SourceError

VIDEO_SUFFIXES = ".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm", ".wmv"
FOLDER = "/"


class Kind(NamedTuple):
    """A `--source` value finds its kind by the word before its colon or, if it is a path, by its suffix.

    `make` and `find` are "module:name", so that a kind's libraries load only when it is used. `make` takes the path,
    or else the whole value, and gives a `Source`. `find` gives the labels of the cameras that are plugged in, by value.
    """

    usage: str
    make: str
    words: Collection[str] = ()
    suffixes: Collection[str] = ()
    find: str | None = None


KINDS = (
    Kind("realsense[:SERIAL]", "sensors.realsense:named", ["realsense"], find="sensors.realsense:plugged_in"),
    Kind("webcam[:N]", "sensors.webcam:named", ["webcam"], find="sensors.webcam:plugged_in"),
    Kind("an rtsp:// or http(s):// address", "sensors.stream:Stream", SCHEMES),
    Kind("simulator", "sensors.catalogue:_simulator", ["simulator"]),
    Kind("a .bag or .db3 file", "sensors.realsense:RealSenseRecording", suffixes=[".bag", ".db3"]),
    Kind("a video", "sensors.video:VideoSource", suffixes=VIDEO_SUFFIXES),
    Kind("a folder of frames", "sensors.folder:FolderSource", suffixes=[FOLDER]),
)
RECORDING_SUFFIXES = frozenset(suffix for kind in KINDS for suffix in kind.suffixes) - {FOLDER}
CHOICES = f"A source is {', '.join(kind.usage for kind in KINDS[:-1])}, or {KINDS[-1].usage}."


class SourceChoice(NamedTuple):
    spec: str
    label: str
    has_depth: bool


def available_sources() -> list[SourceChoice]:
    """The cameras that are plugged in, those with depth first. None of them is switched on."""
    finders: list[Callable[[], Mapping[str, str]]] = [resolve_name(kind.find) for kind in KINDS if kind.find]
    found = [SourceChoice(spec, label, _made(spec).has_depth) for find in finders for spec, label in find().items()]
    return sorted(found, key=lambda choice: not choice.has_depth)


def source_named(spec: str, rotation: int | None = None) -> Mounted:
    """The source for a `--source` value, not yet opened.

    A camera need not be plugged in, but a file must exist. `./webcam` names a folder.
    """
    return Mounted(_made(spec), rotation)


def storable_spec(spec: str) -> str:
    """The value as a file may keep it: valid, with no password, and the same from any folder."""
    if _made(spec).is_recording:
        return str(Path(spec).expanduser().absolute())
    if _word(spec) in SCHEMES and Address(spec).holds_password:
        raise SourceError(
            f"The camera's password would be written to a file. Write {PASSWORD_MARK} in its place, and set "
            f"{PASSWORD_VARIABLE} for the kiosk's account."
        )
    return spec


def _word(spec: str) -> str:
    return spec.partition(":")[0].strip().casefold()


def _made(spec: str) -> Source:
    if kind := next((kind for kind in KINDS if _word(spec) in kind.words), None):
        return cast(Source, resolve_name(kind.make)(spec))
    path, suffix = _recording(spec)
    return cast(Source, resolve_name(next(kind for kind in KINDS if suffix in kind.suffixes).make)(path))


def _recording(spec: str) -> tuple[Path, str]:
    """The path and its suffix, if it is of a kind that can be played."""
    if not spec.strip():
        raise SourceError(f'"{spec}" is not a source. {CHOICES}')
    if may_hold_password(spec) and not os.path.exists(os.path.expanduser(spec)):  # noqa: PTH110, PTH111 - never raise
        raise SourceError(f"There is no such file or folder. {MALFORMED}")
    try:
        path = Path(spec).expanduser()
        is_folder, is_file, suffix = path.is_dir(), path.is_file(), path.suffix.casefold()
    except (OSError, RuntimeError) as error:
        raise SourceError(f"{spec}: this cannot be read ({error}).") from error
    if is_folder:
        return path, FOLDER
    if not is_file:
        raise SourceError(f"{path}: there is no such file or folder. {CHOICES}")
    if suffix in PICTURE_SUFFIXES:
        raise SourceError(f'{path}: this is one picture. Name its folder to play it, or run "sidelong identify".')
    if suffix not in RECORDING_SUFFIXES:
        raise SourceError(f"{path}: this kind of file cannot be played. {CHOICES}")
    return path, suffix


def _simulator(spec: str) -> Source:
    from sensors.simulator import SimulatorSource

    if spec.partition(":")[2].strip():
        raise SourceError(f'"{spec}" is not a source. {CHOICES}')
    return SimulatorSource()
