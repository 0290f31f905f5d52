"""Pausing a recording, and moving through it frame by frame."""

import time
from dataclasses import replace

from core.frame import Frame
from core.runtime.newest import Newest
from sensors.source import EndOfRecording, Recording, SourceError

HELD_FRAME_S = 1 / 15


class Playhead:
    """A recording as a source that another thread can pause and move.

    While paused it repeats one frame, and its clock runs on as if the person held still. `number` is that of the frame
    last read or asked for, from 0. `jumps` counts the moves made, since a verdict must not outlast one.
    """

    is_recording, camera_id = True, None

    def __init__(self, recording: Recording) -> None:
        self.label, self.has_depth = recording.label, recording.has_depth
        self.paused = False
        self.number = self.frame_count = self.jumps = 0
        self._recording, self._wanted = recording, Newest[int]()
        self._next_number, self._time_s = 0, 0.0
        self._frame: Frame | None = None
        self._has_arrived = False  # True once the frame at `number` has been reached, even if it was unreadable

    def go_to(self, number: int) -> None:
        """Pause on this frame, or on the nearest that there is."""
        self.paused, self.number = True, max(min(number, self.frame_count - 1), 0)
        self._wanted.put(self.number)

    def open(self) -> None:
        self._recording.open()
        self.frame_count = self.frame_count or self._recording.frame_count
        self._next_number, self._frame, self._has_arrived = 0, None, False

    def read(self) -> Frame | None:
        if (wanted := self._wanted.take()) is not None:
            if wanted != self._next_number:
                self._recording.seek(wanted)
            self._next_number, self._frame, self._has_arrived = wanted, None, False
            self.jumps += 1
        before = self._frame
        if not (self._has_arrived and (self.paused or self._recording.frame_count == 1)) and not self._advance():
            return None
        if self._frame is None:  # paused on a frame that could not be read
            time.sleep(HELD_FRAME_S)
            return None
        self._time_s += HELD_FRAME_S if before is None or before is self._frame else self._frame.time_s - before.time_s
        return replace(self._frame, time_s=self._time_s)

    def close(self) -> None:
        self._recording.close()

    def _advance(self) -> bool:
        """Read the next frame. False if it has yet to come."""
        try:
            if (frame := self._recording.read()) is None:
                return False
        except EndOfRecording:
            # A file's own count is only an estimate, so a move can overshoot.
            known = self._next_number if self._has_arrived else self._recording.frame_count
            self.frame_count = min(self._next_number, known)
            if not (self.paused and self.frame_count):
                raise
            self.go_to(self.frame_count - 1)
            return False
        except SourceError:
            self._arrive(None)
            raise
        self._arrive(frame)
        return True

    def _arrive(self, frame: Frame | None) -> None:
        self._frame, self._has_arrived, self._next_number = frame, True, self._next_number + 1
        self.frame_count = max(self.frame_count, self._next_number)
        if not self.paused:  # otherwise `go_to` has set it, perhaps for a newer request
            self.number = self._next_number - 1
