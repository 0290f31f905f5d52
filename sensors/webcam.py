"""A plain webcam. It has no depth."""

import os
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import cv2
import numpy as np

from core.frame import Array, Frame
from sensors.opencv import frame_from_opencv, quieten_opencv
from sensors.source import READ_WAIT_S, SourceError

SIZE = 640, 480
DRIVER_WAIT_S = 3  # Closing waits for a read to end, and OpenCV's own limit on Linux is 10 s.
VIDEO4LINUX = Path("/sys/class/video4linux")


def webcams() -> dict[int, str]:
    """Names by number, found without switching a camera on. Only Linux can tell; elsewhere the first is offered."""
    if sys.platform != "linux":
        return {0: "Webcam"}
    found = {}
    for node in VIDEO4LINUX.glob("video*"):
        with suppress(OSError):
            name = (node / "name").read_text(errors="replace").strip()
            # A camera's later nodes carry metadata, and a RealSense is offered with its depth instead.
            if (node / "index").read_text().strip() == "0" and "RealSense" not in name:
                found[int(node.name.removeprefix("video"))] = name.partition(":")[0]
    return dict(sorted(found.items()))


def plugged_in() -> dict[str, str]:
    return {f"webcam:{number}": name for number, name in webcams().items()}


def named(spec: str) -> "Webcam":
    number = spec.partition(":")[2].strip()
    if number and not (number.isdecimal() and len(number) <= 2):
        raise SourceError(
            "That is not a source. Write webcam, or webcam:N with its number. `sidelong doctor` lists them."
        )
    return Webcam(int(number) if number else None)


def _camera_id(number: int) -> str:
    """Identify a webcam by its name if that is unique, since plugging it in again may change its number."""
    names = webcams()
    is_unique = sys.platform == "linux" and list(names.values()).count(names.get(number, "")) == 1
    return f"webcam {names[number] if is_unique else number}"


class Webcam:
    is_recording = has_depth = False

    def __init__(self, number: int | None = None) -> None:
        """Without a number it keeps to the first webcam that it finds, under whichever number that comes back."""
        self.label = "Webcam" if number is None else f"Webcam {number}"
        self._number = number
        self.camera_id: str | None = None
        self._name, self._others = "", set[int]()  # its own name, and the numbers of others with that name
        self._held = ExitStack()

    def open(self) -> None:
        self.close()
        quieten_opencv()
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(DRIVER_WAIT_S))
        if (number := self._own_number() if self._number is None else self._number) is None:
            subject = "The webcam is not" if self.camera_id else "No webcam is"
            raise SourceError(f"{subject} plugged in. Connect it; it starts by itself.")
        self._capture = cv2.VideoCapture(number)
        self._held.callback(self._capture.release)
        if not self._capture.isOpened():
            raise self._lost()
        self.camera_id = _camera_id(number)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        # OpenCV's read has no short timeout, and a stall must clear the verdict at once.
        self._reader = self._held.enter_context(ThreadPoolExecutor(1, thread_name_prefix="webcam"))
        self._pending: Future[tuple[bool, Array]] | None = None
        self._previous: Array | None = None

    def read(self) -> Frame | None:
        self._pending = self._pending or self._reader.submit(self._capture.read)
        try:
            arrived, bgr = self._pending.result(READ_WAIT_S)
        except TimeoutError:
            return None
        except cv2.error as error:
            raise self._lost() from error
        self._pending = None
        if not arrived:
            raise self._lost()
        # A working sensor's noise never repeats, so the same picture again is a driver that has frozen.
        previous, self._previous = self._previous, bgr
        if previous is not None and np.array_equal(previous, bgr):
            return None
        return frame_from_opencv(bgr, time_s=time.perf_counter())  # `monotonic` steps by 16 ms on Windows

    def close(self) -> None:
        self._held.close()

    def _own_number(self) -> int | None:
        names = webcams()
        for number, name in names.items():
            if self._name in ("", name) and number not in self._others:
                self._name, self._others = name, {other for other in names if other != number and names[other] == name}
                return number
        return None

    def _lost(self) -> SourceError:
        return SourceError(
            f"{self.label} gives no picture. Check that it is plugged in, that no other program is using it, and that "
            "this user may use cameras; it reconnects by itself."
        )
