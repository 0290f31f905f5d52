"""Cameras that are mounted on their side or send a mirror image: putting their frames right, and noticing the need."""

import hashlib
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from core.frame import ROTATIONS, Frame
from core.runtime import home
from sensors.source import Source, SourceError

# A check costs up to four face detections, and a camera that was seen to be upright seldom moves.
CHECK_EVERY_S = 2.0
CHECK_UPRIGHT_EVERY_S = 30.0


class Mounting(NamedTuple):
    """Frames are turned clockwise by `rotation` degrees and then, with `flip`, mirrored left to right."""

    rotation: int = 0
    flip: bool = False

    def turned(self, degrees_clockwise: int) -> "Mounting":
        """A copy that turns the frames this much further clockwise, as they appear after any flip."""
        return self._replace(rotation=(self.rotation + (-1 if self.flip else 1) * degrees_clockwise) % 360)

    def apply(self, frame: Frame) -> Frame:
        frame = frame.rotated(self.rotation)
        return frame.mirrored() if self.flip else frame


class Mounted:
    """A source with its frames turned and flipped. Both are saved for each camera; None uses the saved value."""

    def __init__(self, source: Source, rotation: int | None = None, flip: bool | None = None) -> None:
        self._source, self._unsaved = source, (rotation, flip)
        self.mounting = Mounting(rotation or 0, bool(flip))

    def __getattr__(self, name: str) -> Any:
        """Delegates everything but `open` and `read` to the source."""
        return getattr(self._source, name)

    def open(self) -> None:
        self._source.open()
        if camera_id := self._source.camera_id:  # A camera's id is known only once it is open.
            before, (rotation, flip) = _remembered(camera_id), self._unsaved
            self.mounting = Mounting(
                before.rotation if rotation is None else rotation, before.flip if flip is None else flip
            )
            if self.mounting != before:
                _remember(camera_id, self.mounting)
            self._unsaved = None, None

    def read(self) -> Frame | None:
        frame = self._source.read()
        return frame and self.mounting.apply(frame)


def _mounting_file(camera_id: str) -> Path:
    """Each camera has its own file, so that two programs never write over each other's. It reads "90" or "90 flip"."""
    return home.config_folder() / "rotations" / hashlib.sha256(camera_id.encode()).hexdigest()[:16]


def _remembered(camera_id: str) -> Mounting:
    with suppress(OSError, ValueError):
        rotation, *flags = _mounting_file(camera_id).read_bytes().split()
        if int(rotation) in ROTATIONS:
            return Mounting(int(rotation), b"flip" in flags)
    return Mounting()


def _remember(camera_id: str, mounting: Mounting) -> None:
    path = _mounting_file(camera_id)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"%d%s\n" % (mounting.rotation, b" flip" if mounting.flip else b""))
    except OSError as error:
        raise SourceError(f"Cannot keep the camera's rotation in {path.parent} ({error.strerror}).") from error


def mounting_of(source: Source | None) -> Mounting:
    return source.mounting if isinstance(source, Mounted) else Mounting()


class Sideways(NamedTuple):
    """The warning for a source that is not upright, and the rotation that corrects it."""

    turn: int  # degrees clockwise that the frames still need
    rotation: int  # the source's rotation that would give them

    @classmethod
    def of(cls, source: Source | None, turn: int) -> Self | None:
        return cls(turn, mounting_of(source).turned(turn).rotation) if turn else None

    @property
    def fault(self) -> str:
        return f"The picture is {'upside down' if self.turn == 180 else 'sideways'}, so nobody can be recognised."

    def __str__(self) -> str:
        return f"{self.fault} Start again with --rotate {self.rotation}."


class SidewaysCheck:
    """Notices from an occasional frame that the faces in a source are not upright."""

    def __init__(self, upright_turn: Callable[[Frame], int | None]) -> None:
        """`upright_turn` gives the degrees clockwise that make a frame's face upright, or None without a face."""
        self._upright_turn = upright_turn
        self._suspected = self._turn = 0
        self._due_s = -math.inf

    def turn_needed(self, frame: Frame) -> int:
        """Degrees clockwise to turn by: 0 until two checks in a row agree, and again after an upright face."""
        if frame.time_s >= self._due_s:
            found = self._upright_turn(frame)
            if found and found != self._suspected:
                wait_s = 0.0
            else:
                wait_s = CHECK_UPRIGHT_EVERY_S if found == 0 else CHECK_EVERY_S
                self._turn = self._turn if found is None else found
            self._suspected, self._due_s = found or 0, frame.time_s + wait_s
        return self._turn
