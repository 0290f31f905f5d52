"""A video file. It has no depth."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import cast

import cv2

from core.frame import Frame
from core.runtime.inputs import FileError, opened
from sensors.opencv import frame_from_opencv, pixel_aspect, quieten_opencv
from sensors.source import EndOfRecording, SourceError

MAX_FILE_MB = 1_000_000
MAX_MEGAPIXELS = 36  # 8K
# A container's length is an estimate.
WHOLE_FRACTION = 0.8
MAX_BAD_FRAMES = 300  # in a row: longer than from one key frame to the next


class VideoSource:
    is_recording, has_depth, camera_id = True, False, None

    def __init__(self, path: Path) -> None:
        self.label = path.name
        self._path = path
        self._held = ExitStack()

    def open(self) -> None:
        self.close()
        quieten_opencv()
        try:
            stream = self._held.enter_context(opened(self._path, max_mb=MAX_FILE_MB))
        except FileError as error:
            raise SourceError(str(error)) from error
        # Given a name, FFmpeg would read a pattern or an address into it.
        self._capture = cv2.VideoCapture(cast(cv2.IStreamReader, stream), cv2.CAP_FFMPEG, [])
        self._held.callback(self._capture.release)
        if not self._capture.isOpened():
            raise SourceError(f"{self._path}: this is not a video that can be played, or it is cut short.")
        width, height = self._capture.get(cv2.CAP_PROP_FRAME_WIDTH), self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        if width * height > MAX_MEGAPIXELS * 1e6:
            raise SourceError(
                f"{self._path}: {width:.0f}x{height:.0f} is over the limit of {MAX_MEGAPIXELS} megapixels."
            )
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        self._aspect = pixel_aspect(self._capture)
        self._period_s = 1 / max(self._capture.get(cv2.CAP_PROP_FPS), 1)
        self.frame_count = max(round(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        self._length_s, self._time_s = self.frame_count * self._period_s, -self._period_s
        self._ahead = 0  # frames that are grabbed and not yet given, of which only the last is good

    def seek(self, number: int) -> None:
        self._capture.set(cv2.CAP_PROP_POS_FRAMES, number)
        self._time_s, self._ahead = (number - 1) * self._period_s, 0

    def read(self) -> Frame:
        if not self._ahead:  # OpenCV gives the same answer for a bad frame as for the end, so look for a good one
            self._ahead = next((count for count in range(1, MAX_BAD_FRAMES) if self._capture.grab()), 0)
        if self._ahead:
            self._ahead -= 1
            if self._ahead or (bgr := self._capture.retrieve()[1]) is None:
                raise SourceError(f"{self._path}: the video is damaged at {self._time_s + self._period_s:.1f} s.")
            stamped_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self._time_s = stamped_s if stamped_s > self._time_s else self._time_s + self._period_s
            return frame_from_opencv(bgr, time_s=self._time_s, aspect=self._aspect)
        played_s, length_s, self._length_s = self._time_s + self._period_s, self._length_s, 0.0
        if played_s < WHOLE_FRACTION * length_s and not _rest_is_sound(self._path, played_s, length_s):
            raise SourceError(f"{self._path}: the video is cut short or damaged at {played_s:.1f} of {length_s:.1f} s.")
        raise EndOfRecording

    def close(self) -> None:
        self._held.close()


def _rest_is_sound(path: Path, played_s: float, length_s: float) -> bool:
    """Whether the picture ends where playing did, and another stream goes on for the file's stated length."""
    import av  # slow to import, and seldom needed

    picture_s = file_s = 0.0
    with (
        suppress(av.FFmpegError, FileError, OSError),
        opened(path, max_mb=MAX_FILE_MB) as stream,
        av.open(stream, "r", container_options={"protocol_whitelist": "none"}) as container,
    ):
        start_s = (container.start_time or 0) / av.time_base
        for packet in container.demux():
            if packet.pts is not None:
                time_s = float(packet.pts * packet.time_base) - start_s
                file_s = max(file_s, time_s)
                if packet.stream and packet.stream.type == "video":
                    picture_s = max(picture_s, time_s)
    return played_s >= WHOLE_FRACTION * picture_s and file_s >= WHOLE_FRACTION * length_s
