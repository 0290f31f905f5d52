"""A folder of frames, or one picture, played as a stream."""

from dataclasses import replace
from pathlib import Path

from core.frame import Frame
from core.runtime.inputs import FileError
from sensors.files.capture import read_frame
from sensors.files.layout import frames_in
from sensors.source import EndOfRecording, SourceError

FRAMES_PER_S = 30  # The files carry no clock.


class FolderSource:
    is_recording, has_depth, camera_id = True, True, None

    def __init__(self, path: Path) -> None:
        self.label = path.absolute().name
        self._path = path
        self._files: list[Path] = []
        self._next_number = 0

    @property
    def frame_count(self) -> int:
        return len(self._files)

    def open(self) -> None:
        try:
            self._files, self._next_number = [self._path] if self._path.is_file() else frames_in(self._path), 0
        except FileError as error:
            raise SourceError(str(error)) from error
        if not self._files:
            raise SourceError(f"{self._path}: there are no pictures in this folder.")

    def seek(self, number: int) -> None:
        self._next_number = number

    def read(self) -> Frame:
        """Read the next file. A bad one raises `SourceError`, and the next call goes on from the file after it."""
        if (number := self._next_number) >= len(self._files):
            raise EndOfRecording
        self._next_number += 1
        try:
            frame = read_frame(self._files[number])
        except FileError as error:
            raise SourceError(str(error)) from error
        # One picture keeps a photograph's lens, so that its pose is the one that `identify` finds.
        if frame.depth_mm is None and self._files != [self._path]:
            frame = replace(frame, intrinsics=Frame.webcam(frame.colour).intrinsics)
        return replace(frame, time_s=number / FRAMES_PER_S)

    def close(self) -> None:
        self._files = []
