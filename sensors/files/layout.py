"""Which files in a folder belong together, whatever their letter case."""

import re
import stat
import time
import unicodedata
from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from core.runtime.inputs import FileError

PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg"}
    | {".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)
# After our own come the names that Open3D's recorders write and its reconstruction system reads.
INTRINSICS_NAMES = ("intrinsics.json", "intrinsic.json", "camera_intrinsic.json")
COLOUR_FOLDERS = ("color", "colour", "rgb", "image")
COLOUR_STEM = re.compile(r"(.*)_colou?r", re.IGNORECASE | re.DOTALL)
# What operating systems, network drives and archivers keep among a user's folders, such as their deleted files.
SYSTEM_NAME = re.compile(
    r"\..*|[#@$~_]+(recycle|recently-snapshot|snapshot|eadir|tmp|sharebin|macosx|pycache|thumb|transcode).*|recycle[rd]"
    r"|system volume information|lost\+found|lost\.dir|found\.\d{3}|network trash folder|temporary items",
    re.IGNORECASE | re.DOTALL,
)
# A folder's time stamp moves in ticks, so one that changed a moment ago may change again and keep its stamp.
STAMP_TICK_S = 0.05


class Companions(NamedTuple):
    depth: Path
    intrinsics: Path


class FolderListing:
    """The names in one folder."""

    def __init__(self, folder: Path) -> None:
        self.names = sorted((path.name for path in folder.iterdir()), key=_natural_order)
        self.spellings = defaultdict[str, list[str]](list)
        self.pictures_by_stem = defaultdict[str, list[str]](list)
        for name in self.names:
            self.spellings[_folded(name)].append(name)
            if _is_picture(Path(name)):
                self.pictures_by_stem[_folded(Path(name).stem)].append(name)

    def first(self, *names: str) -> str | None:
        return next((self.spellings[name][0] for name in names if name in self.spellings), None)

    def has_colour_for(self, depth_stem: str) -> bool:
        prefix, _, ending = _folded(depth_stem).rpartition("_")
        return ending == "depth" and any(f"{prefix}_{word}" in self.pictures_by_stem for word in ("color", "colour"))

    @cached_property
    def has_depth(self) -> bool:
        return any(self.has_colour_for(stem) for stem in self.pictures_by_stem)


def listing(folder: Path) -> FolderListing:
    """Lists a folder. The result is cached until the folder changes, since every file that is read needs it."""
    try:
        status = folder.stat()
        if abs(time.time() - status.st_mtime) < STAMP_TICK_S:
            return FolderListing(folder)
        return _remembered_listing(folder.absolute(), status.st_ino, status.st_mtime_ns)
    except OSError as error:
        raise FileError(folder, f"the folder cannot be read ({error.strerror}).") from error


@lru_cache(maxsize=256)
def _remembered_listing(folder: Path, _inode: int, _changed_ns: int) -> FolderListing:
    return FolderListing(folder)


def companions(picture: Path) -> Companions | None:
    """The files that make this picture an RGB-D capture, or None if it is a plain photograph."""
    folder, here = picture.parent, listing(picture.parent)
    if here.has_colour_for(picture.stem):
        raise FileError(picture, "this is the depth half of a capture. Name its _color picture instead.")
    colour = COLOUR_STEM.fullmatch(picture.stem)
    if colour and here.has_depth:
        return Companions(_depth_file(picture, folder, f"{colour[1]}_depth"), _intrinsics_file(picture, folder))
    folder = folder.absolute()
    if _folded(folder.name) in {*COLOUR_FOLDERS, "depth"} and (pair := _open3d_folders(folder.parent)):
        if _folded(folder.name) == "depth":
            raise FileError(
                picture, f"this is the depth half of a capture. Name its picture in {pair[0].name} instead."
            )
        stem = f"{colour[1]}_depth" if colour and listing(pair[1]).first(_folded(f"{colour[1]}_depth.png")) else None
        return Companions(_depth_file(picture, pair[1], stem or picture.stem), _intrinsics_file(picture, folder.parent))
    if colour and here.first(*INTRINSICS_NAMES):
        raise _missing_depth(picture, f"{colour[1]}_depth")
    return None


def pictures_in(folder: Path) -> list[Path]:
    """A folder's photographs and the colour halves of its captures, with frame 2 before frame 10."""
    if pair := _open3d_folders(folder):
        folder = pair[0]
    here = listing(folder)
    paths = (folder / name for name in here.names if not name.startswith("."))
    return [path for path in paths if _is_picture(path) and not here.has_colour_for(path.stem)]


def frames_in(folder: Path) -> list[Path]:
    """The pictures to play. A stray photograph among captures is left out: it would escape the liveness check."""
    pictures = pictures_in(folder)
    if pictures and listing(pictures[0].parent).has_depth:
        return [path for path in pictures if COLOUR_STEM.fullmatch(path.stem)]
    return pictures


def folders_in(folder: Path) -> list[Path]:
    """Lists the visible subfolders, without the colour and depth folders of an Open3D recording."""
    own = _open3d_folders(folder) or ()
    paths = (folder / name for name in listing(folder).names if not SYSTEM_NAME.fullmatch(name))
    return [path for path in paths if path.is_dir() and path not in own and not _is_marked_hidden(path)]


def _as_on_disk(path: Path) -> Path:
    """Resolves a path ignoring letter case, as Windows and macOS do. Without one clear match, returns it unchanged."""
    if path.exists():
        return path
    found = Path()
    for part in path.parts:
        if (found / part).exists():
            found /= part
        elif len(spellings := listing(found).spellings.get(_folded(part), [])) == 1:
            found /= spellings[0]
        else:
            return path
    return found


def picture_called(folder: Path, name: str) -> Path | None:
    """Finds the file that a sheet's cell names, in any letter case and with or without its suffix."""
    try:
        if (file := _as_on_disk(folder / name)).exists():
            return file
        names = listing(file.parent).pictures_by_stem.get(_folded(file.name), [])
    except (OSError, ValueError, FileError):
        return None
    return file.parent / names[0] if len(names) == 1 else None


def _open3d_folders(folder: Path) -> tuple[Path, Path] | None:
    here = listing(folder)
    colour, depth = here.first(*COLOUR_FOLDERS), here.first("depth")
    if colour and depth and (folder / colour).is_dir() and (folder / depth).is_dir():
        return folder / colour, folder / depth
    return None


def _depth_file(picture: Path, folder: Path, stem: str) -> Path:
    names = listing(folder).pictures_by_stem.get(_folded(stem), [])
    # A viewer's JPEG of the depth may lie beside the real thing, and A_depth beside a_depth.
    names = [name for name in names if name.casefold().endswith(".png")] or names
    names = [name for name in names if name.startswith(stem.removesuffix("_depth"))] or names
    if not names:
        raise _missing_depth(picture, stem)
    if len(names) > 1:
        raise FileError(picture, f"both {names[0]} and {names[1]} could be its depth. Remove one.")
    return folder / names[0]


def _missing_depth(picture: Path, stem: str) -> FileError:
    return FileError(picture, f"its depth picture {stem}.png is missing, and this is a folder of captures.")


def _intrinsics_file(picture: Path, folder: Path) -> Path:
    if name := listing(folder).first(*INTRINSICS_NAMES):
        return folder / name
    raise FileError(
        picture, f"{folder / INTRINSICS_NAMES[0]} is missing. It gives the camera's width, height, fx, fy, cx and cy."
    )


def _is_marked_hidden(path: Path) -> bool:
    """True if Windows or macOS hides it by a flag, and not by its name."""
    status = path.stat()
    on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(on_windows or getattr(status, "st_flags", 0) & stat.UF_HIDDEN)


def _is_picture(path: Path) -> bool:
    # macOS leaves a ._ twin beside each file that it copies.
    return path.suffix.casefold() in PICTURE_SUFFIXES and not path.name.startswith("._")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _natural_order(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", _folded(name))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
