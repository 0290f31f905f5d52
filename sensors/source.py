"""The protocol that every source of frames meets, and its errors."""

from typing import Protocol

from core.errors import SidelongError
from core.frame import Frame

READ_WAIT_S = 0.2  # short, so that a stall or a request to stop is noticed quickly


class SourceError(SidelongError):
    """No frames can be had. A live source may come back if it is closed and opened again."""


class EndOfRecording(Exception):  # noqa: N818 - a signal, as StopIteration is
    """A recording has given its last frame."""


class Source(Protocol):
    """A camera, a recording or the simulator. One thread opens, reads and closes it; it can be opened again."""

    label: str  # what to call it on screen
    is_recording: bool  # a recording gives frames as fast as they are read, and ends; anything else keeps its own pace
    has_depth: bool  # whether to expect depth, before there is a frame to tell

    @property
    def camera_id(self) -> str | None:
        """An id for this camera that holds no secret, known once it is open. None if the source is not a camera."""

    def open(self) -> None:
        """Start from the beginning, or raise `SourceError`."""

    def read(self) -> Frame | None:
        """The next frame, or None if none came within `READ_WAIT_S`. Raises `SourceError` or `EndOfRecording`."""

    def close(self) -> None:
        """Let go of the device or file. Safe in any state."""


class Recording(Source, Protocol):
    """A source that `is_recording`. Its extra members work only while it is open."""

    @property
    def frame_count(self) -> int:
        """How many frames it holds. A file's own figure may be a little out."""

    def seek(self, number: int) -> None:
        """Make this frame, counted from 0, the next that `read` gives."""
