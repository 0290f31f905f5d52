"""A `.bag` or `.db3` file that the RealSense SDK recorded."""

import os
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.frame import Frame
from core.runtime.quitting import finish_in_time
from sensors.realsense.framesets import TO_RGB, FramesetReader
from sensors.realsense.sdk import STOP_WITHIN_S, load_sdk, new_context, stop_in_time
from sensors.source import READ_WAIT_S, EndOfRecording, SourceError

STUCK_AFTER_S = 10.0
MAX_FAULTY_FRAMESETS = 20  # in a row; fewer are normal when the two streams differ in rate


class RealSenseRecording:
    is_recording, has_depth, camera_id = True, True, None

    def __init__(self, path: Path) -> None:
        self.label = path.name
        self._path = path
        self._pipeline: Any = None
        self._playback: Any = None
        self._held = ExitStack()

    def open(self) -> None:
        self.close()
        rs = load_sdk()
        pipeline, config = rs.pipeline(new_context()), rs.config()  # In the cameras' context it would pass for one.
        try:
            config.enable_device_from_file(os.fsencode(self._path_for_sdk()), False)
            profile = config.resolve(pipeline)
            self._check_streams(profile.get_streams())
            playback = profile.get_device().as_playback()
            playback.set_real_time(False)  # Or a slow reader would lose frames.
            playback.pause()  # Or it plays from the first sensor's start, and a busy machine loses the first frames.
            pipeline.start(config)
        except (RuntimeError, UnicodeDecodeError, OSError) as error:
            raise self._damaged(error) from error
        # On a thread, as it can wait up to 10 s for the first frames to be read.
        self._resuming = threading.Thread(target=playback.resume, name="RealSense playback")
        self._resuming.start()
        self._pipeline, self._playback, self._reader = pipeline, playback, FramesetReader()
        self._time_s: float | None = None
        self._timestamp_ms = 0.0
        self._waited_s = 0.0
        self._next_number = self._wanted_number = self._faulty = 0
        fps = profile.get_stream(rs.stream.color).fps()
        self.frame_count = round(playback.get_duration().total_seconds() * fps) + 1

    def seek(self, number: int) -> None:
        """Read up to the frame, from the start if need be: the SDK's own `seek` blocks for 10 s outside real time."""
        if number < self._next_number:
            self.open()
        self._wanted_number = number

    def read(self) -> Frame | None:
        try:
            asked_at = time.monotonic()
            arrived, frameset = self._pipeline.try_wait_for_frames(round(1000 * READ_WAIT_S))
            self._waited_s = 0.0 if arrived else self._waited_s + time.monotonic() - asked_at
            if arrived:
                fault = self._reader.fault_in(frameset)
                self._faulty = self._faulty + 1 if fault else 0
                if fault and self._faulty % MAX_FAULTY_FRAMESETS == 0:
                    raise SourceError(f"{self._path}: frames are left out at {self._time_s or 0:.1f} s, as {fault}.")
                if fault:
                    return None
                self._next_number += 1
                if self._next_number <= self._wanted_number:
                    return None
                return self._reader.frame(frameset, time_s=self._advanced_clock(frameset.get_color_frame()))
            if self._playback.current_status() == load_sdk().playback_status.stopped:
                self.frame_count = self._next_number
                raise EndOfRecording
        except RuntimeError as error:
            raise self._damaged(error) from error
        if self._waited_s > STUCK_AFTER_S:
            raise self._damaged("it stops before its end")
        return None

    def close(self) -> None:
        pipeline, self._pipeline, self._playback = self._pipeline, None, None
        if pipeline is not None:
            stop_in_time(pipeline)  # First, as `resume` may be waiting for frames that nobody will read.
            finish_in_time(self._resuming.join, "a RealSense recording to resume", limit_s=STOP_WITHIN_S)
        self._held.close()

    def _path_for_sdk(self) -> Path:
        """A path to the file with its suffix in lower case, since the SDK takes a .DB3 for a .bag."""
        lowered = self._path.with_suffix(self._path.suffix.lower())
        if lowered.exists() and lowered.samefile(self._path):  # always so on Windows
            return lowered
        link = Path(self._held.enter_context(TemporaryDirectory(prefix="sidelong-")), lowered.name)
        link.symlink_to(self._path.absolute())
        return link

    def _advanced_clock(self, colour: Any) -> float:
        """Seconds since the first frame. A camera's own time stamps can wrap round or be corrected."""
        step_s, self._timestamp_ms = (colour.timestamp - self._timestamp_ms) / 1000, colour.timestamp
        if not 0 < step_s < STUCK_AFTER_S:
            step_s = 1 / colour.profile.fps()
        self._time_s = 0.0 if self._time_s is None else self._time_s + step_s
        return self._time_s

    def _check_streams(self, streams: list[Any]) -> None:
        formats = {stream.stream_type().name: stream.format().name for stream in streams}
        for stream, name, usable in (("depth", "depth", ["z16"]), ("color", "colour", list(TO_RGB))):
            if stream not in formats:
                raise SourceError(f"{self._path}: the recording has no {name} stream. Record both colour and depth.")
            if formats[stream] not in usable:
                raise SourceError(f"{self._path}: its {name} is {formats[stream]}. Record it as {usable[0]}.")

    def _damaged(self, cause: object) -> SourceError:
        reason = str(cause).rpartition("Reason: ")[2].strip()
        return SourceError(f"{self._path}: this is not a RealSense recording, or it is cut short ({reason}).")
