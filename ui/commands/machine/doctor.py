"""`sidelong doctor`: check the libraries, the cameras and the model files, and say what to do about each fault."""

import platform
from collections.abc import Iterator
from contextlib import closing
from enum import StrEnum
from importlib import metadata
from itertools import islice

import click
import numpy as np

from core.errors import SidelongError
from core.models.files import Condition, model_fault, model_status, models_folder
from sensors.files.pictures import HEIC_REMEDY
from sensors.playback import frames_of
from sensors.realsense import RealSenseCamera, discover
from sensors.source import Source, SourceError
from sensors.webcam import webcams
from ui.commands.console.terminal import say
from ui.qt_libraries import has_display, require_qt

TRIAL_FRAMES = 15
LEAST_DEPTH_SHARE = 0.05  # Any room gives far more, and a covered lens next to none.
SMOOTH_FRAMES_PER_S = 10  # Below this, a quick turn of the head is lost between frames.


class Grade(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAULT = "FAULT"


Finding = tuple[Grade, str]


@click.command()
def doctor() -> None:
    """Check the libraries, the cameras and the model files, and say what frame rate to expect.

    Runs each depth camera for a moment. Exits 1 on a fault; having no camera or no model files is only a note.
    """
    checks = {
        "Libraries": _libraries,
        "Window": _window,
        "Cameras": _cameras,
        "Model files": _model_files,
        "Speed": _speed,
    }
    grades = set()
    for subject, check in checks.items():
        for grade, text in check():
            grades.add(grade)
            for number, line in enumerate(text.splitlines()):
                heading = "" if number else f"{grade:<6}{subject}"
                say(f"{heading:<19}{line}")
    click.get_current_context().exit(int(Grade.FAULT in grades))


def _libraries() -> Iterator[Finding]:
    names = "sidelong", "numpy", "opencv-python-headless", "PySide6-Essentials", "pyrealsense2"
    versions = ", ".join(f"{name} {_version(name) or 'not installed'}" for name in names)
    yield Grade.OK, f"Python {platform.python_version()} on {platform.system()} {platform.machine()}; {versions}"
    if not _version("pillow-heif"):
        yield Grade.NOTE, f"HEIC pictures, as iPhones save them, need the heic extra. {HEIC_REMEDY}"
    for name in filter(_version, ("opencv-python", "opencv-contrib-python")):
        yield Grade.FAULT, f"{name} brings a second Qt. Uninstall it, then reinstall opencv-python-headless."


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _window() -> Iterator[Finding]:
    try:
        require_qt()
    except SidelongError as error:
        yield Grade.FAULT, str(error)
    else:
        yield Grade.OK, "Qt's system libraries are there."
    if not has_display():
        yield Grade.NOTE, "There is no display, so no window can open. `sidelong demo` saves a picture instead."


def _cameras() -> Iterator[Finding]:
    devices, faults = discover()
    for fault in faults:
        yield Grade.FAULT if _version("pyrealsense2") else Grade.NOTE, fault
    for device in devices:
        yield _trial_run(RealSenseCamera(device.serial))
    if not devices and not faults:
        yield (
            Grade.NOTE,
            "No RealSense camera was found. If one is plugged in, try a USB 3 port and, on Linux, install "
            "librealsense's 99-realsense-libusb.rules. `sidelong demo` needs no camera.",
        )
    for number, name in webcams().items():
        yield Grade.NOTE, f"{name} can be tried with --source webcam:{number}. It has no depth."


def _trial_run(camera: Source) -> Finding:
    try:
        with closing(frames_of(camera)) as frames:
            first, *_, last = islice(frames, TRIAL_FRAMES)
    except SourceError as error:
        return Grade.FAULT, str(error)
    rate = (TRIAL_FRAMES - 1) / (last.time_s - first.time_s)
    share = 0.0 if last.depth_mm is None else np.count_nonzero(last.depth_mm) / last.depth_mm.size
    size = f"{last.intrinsics.width}x{last.intrinsics.height}"
    summary = f"{camera.label}: {size} at {rate:.0f} frames a second, with depth in {share:.0%} of the picture."
    if share < LEAST_DEPTH_SHARE:
        return Grade.FAULT, f"{summary} Uncover its lenses, and point it at something 0.5 to 2 m away."
    return Grade.OK, summary


def _model_files() -> Iterator[Finding]:
    if fault := model_fault():
        never_fetched = all(status.condition is Condition.MISSING for status in model_status())
        yield Grade.NOTE if never_fetched else Grade.FAULT, fault
    else:
        yield Grade.OK, f"Both are whole, in {models_folder()}."


def _speed() -> Iterator[Finding]:
    from ui.benchmark.live import frames_per_s  # here, so that the other findings do not wait for its libraries

    alone, in_a_group = frames_per_s()
    summary = f"Recognises about {alone:.0f} frames a second with one face and depth, and {in_a_group:.0f} with four."
    if alone < SMOOTH_FRAMES_PER_S:
        yield Grade.NOTE, f"{summary} Names will come slowly. Close other programs, or use a faster computer."
    else:
        yield Grade.OK, summary
