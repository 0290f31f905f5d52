"""A folder of frames, played as a stream."""

from collections.abc import Iterator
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

    def __init__(self, folder: Path) -> None:
        self.label = folder.absolute().name
        self._folder = folder
        self._remaining: Iterator[tuple[int, Path]] = iter(())

    def open(self) -> None:
        try:
            paths = frames_in(self._folder)
        except FileError as error:
            raise SourceError(str(error)) from error
        if not paths:
            raise SourceError(f"{self._folder}: there are no pictures in this folder.")
        self._remaining = enumerate(paths)

    def read(self) -> Frame:
        """A bad file raises `SourceError`, and the next call goes on from the file after it."""
        try:
            number, path = next(self._remaining)
            frame = read_frame(path)
        except StopIteration:
            raise EndOfRecording from None
        except FileError as error:
            raise SourceError(str(error)) from error
        lens = Frame.webcam(frame.colour).intrinsics if frame.depth_mm is None else frame.intrinsics
        return replace(frame, intrinsics=lens, time_s=number / FRAMES_PER_S)

    def close(self) -> None:
        self._remaining = iter(())
