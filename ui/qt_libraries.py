"""Checks, before Qt is imported, for the system libraries that its wheel leaves out. Without one, Qt would abort."""

import ctypes
import os
import sys

from core.errors import SidelongError

# Each library with the Debian or Ubuntu package that holds it, from what Qt's own libraries link to.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
BY_PLATFORM = {
    "xcb": {
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-image.so.0": "libxcb-image0",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-render-util.so.0": "libxcb-render-util0",
        "libxcb-render.so.0": "libxcb-render0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-shm.so.0": "libxcb-shm0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-util.so.1": "libxcb-util1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxcb-xkb.so.1": "libxcb-xkb1",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    },
    "wayland": {"libwayland-client.so.0": "libwayland-client0", "libwayland-cursor.so.0": "libwayland-cursor0"},
}


def has_display() -> bool:
    """Whether a window would be seen by anyone."""
    return _platform() not in {"offscreen", "minimal"}


def missing_packages(platform: str | None = None) -> list[str]:
    """The packages that Qt lacks for this platform plug-in; by default, for the one that it would choose."""
    if sys.platform != "linux":
        return []
    needed = ALWAYS | BY_PLATFORM.get(platform or _platform(), {})
    return [package for library, package in needed.items() if not _loads(library)]


def require_qt(platform: str | None = None) -> None:
    if packages := missing_packages(platform):
        raise SidelongError(
            "The window needs system libraries that are missing. On Debian or Ubuntu:\n"
            f"  sudo apt-get install {' '.join(packages)}\n"
            "The commands without a window work as they are."
        )


def _platform() -> str:
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return chosen.split(";")[0].split(":")[0]
    if sys.platform != "linux":
        return "native"
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    return "xcb" if os.environ.get("DISPLAY") else "offscreen"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
