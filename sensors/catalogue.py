"""The kinds of source, and the one that a `--source` value names. A new kind is one line in `KINDS`."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, cast

from core.gallery import Gallery
from sensors.files.layout import PICTURE_SUFFIXES
from sensors.folder import FolderSource
from sensors.ip import saved
from sensors.ip.address import MALFORMED, PASSWORD_VARIABLE, PORTS, Address, may_hold_password
from sensors.mounting import Mounted
from sensors.source import Source, SourceError

VIDEO_SUFFIXES = ".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm", ".wmv"
FOLDER = "/"


class Kind(NamedTuple):
    """A `--source` value finds its kind by the word before its colon or, if it is a path, by its suffix.

    `make` and `find` are "module:name", so that a kind's libraries load only when it is used. `make` takes the path,
    or else the whole value, and gives a `Source`. `find` gives the labels of the cameras that are plugged in, by value.
    With `needs_gallery`, `make` also takes a function that gives the gallery.
    """

    usage: str
    make: str
    words: Collection[str] = ()
    suffixes: Collection[str] = ()
    find: str | None = None
    needs_gallery: bool = False


KINDS = (
    Kind("realsense[:SERIAL]", "sensors.realsense:named", ["realsense"], find="sensors.realsense:plugged_in"),
    Kind("webcam[:N]", "sensors.webcam:named", ["webcam"], find="sensors.webcam:plugged_in"),
    Kind("camera:NAME", "sensors.ip.camera:saved_in", [saved.WORD], needs_gallery=True),
    Kind("an rtsp:// or http(s):// address", "sensors.ip.camera:at_address", PORTS),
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


def _no_gallery() -> Gallery:
    raise SourceError("A saved camera cannot be used here.")


def source_named(
    spec: str,
    rotation: int | None = None,
    flip: bool | None = None,
    *,
    gallery: Callable[[], Gallery] = _no_gallery,
    or_picture: bool = False,
) -> Mounted:
    """The source for a `--source` value, not yet opened.

    A camera need not be plugged in, but a file must exist. `./webcam` names a folder. `gallery` is called only when a
    saved camera is opened. `or_picture` allows one capture or photograph, for a caller that holds it still.
    """
    path = Path(os.path.expanduser(spec))  # noqa: PTH111 - never raises
    if or_picture and path.suffix.casefold() in PICTURE_SUFFIXES and os.path.isfile(path):  # noqa: PTH113 - likewise
        return Mounted(FolderSource(path), rotation, flip)
    return Mounted(_made(spec, gallery), rotation, flip)


def storable_spec(spec: str, gallery: Callable[[], Gallery]) -> str:
    """Makes a `--source` value safe to store: valid, the same from any folder, and without a secret.

    Any part of an address may be a secret, so the address is saved in the gallery, and its name there is returned.
    """
    if _made(spec, gallery).is_recording:
        return str(Path(spec).expanduser().absolute())
    if _word(spec) not in PORTS:
        return spec
    address, opened = Address(spec), gallery()
    name = saved.name_for(opened, address)
    before = saved.saved_cameras(opened).get(name, saved.Connection(""))
    password = (before.password or os.environ.get(PASSWORD_VARIABLE, "")) if address.takes_password else ""
    return saved.save_camera(opened, replace(before, address=address.text, password=password), name)


def _word(spec: str) -> str:
    return spec.partition(":")[0].strip().casefold()


def _made(spec: str, gallery: Callable[[], Gallery] = _no_gallery) -> Source:
    if kind := next((kind for kind in KINDS if _word(spec) in kind.words), None):
        make = resolve_name(kind.make)
        return cast(Source, make(spec, gallery) if kind.needs_gallery else make(spec))
    path, suffix = _recording(spec)
    return cast(Source, resolve_name(next(kind for kind in KINDS if suffix in kind.suffixes).make)(path))


def _recording(spec: str) -> tuple[Path, str]:
    """The path and suffix of a recording. Raises `SourceError`, with the cause, if it cannot be played."""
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
        raise SourceError(f"That is not a source. {CHOICES}")
    return SimulatorSource()
