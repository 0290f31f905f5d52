"""A RealSense camera, live."""

import re
import time
from contextlib import suppress
from typing import Any

from core.frame import Frame
from sensors.realsense.devices import Device, discover, reset
from sensors.realsense.framesets import FramesetReader
from sensors.realsense.sdk import camera_context, explained, load_sdk, stop_in_time
from sensors.source import READ_WAIT_S, SourceError

POLL_EVERY_S = 0.004
SETTLING_FRAMES = 30  # Auto-exposure needs about this many.
MAX_SETTLING_S = 2  # or a slow mode would be taken for a camera that does not start
MAX_FRAME_AGE_S = 0.5
HALF_DEAD_AFTER_S = 1.0
MAX_MODES_TRIED = 20
RESET_AFTER_EMPTY_RUNS = 2  # Opening again cures most stalls, and a reset costs several seconds.


def plugged_in() -> dict[str, str]:
    return {f"realsense:{device.serial}": device.label for device in discover().devices}


def named(spec: str) -> "RealSenseCamera":
    if not re.fullmatch(r"[\w-]*", serial := spec.partition(":")[2].strip()):
        raise SourceError("After realsense: comes a camera's serial number. `sidelong doctor` lists them.")
    return RealSenseCamera(serial or None)


class RealSenseCamera:
    is_recording, has_depth = False, True

    def __init__(self, serial: str | None = None) -> None:
        """Without a serial number it keeps to the first camera that it finds, since another may watch another door."""
        self.label = f"RealSense {serial}" if serial else "RealSense"
        self._serial = serial
        self._pipeline: Any = None
        self._empty_runs = 0  # times in a row that it started and gave no frame
        self._is_stuck = False

    @property
    def camera_id(self) -> str | None:
        return self._serial and f"realsense {self._serial}"

    def open(self) -> None:
        self.close()
        try:
            device = self._chosen_device()
            self.label, self._serial = device.label, device.serial
            if self._is_stuck or self._empty_runs >= RESET_AFTER_EMPTY_RUNS:
                self._is_stuck, self._empty_runs = False, 0
                reset(device.serial)
                raise SourceError(f"{self.label} has stalled and is being reset. If this goes on, plug it in again.")
            pipeline = load_sdk().pipeline(camera_context())
            profile = pipeline.start(self._configuration(device, pipeline))
        except RuntimeError as error:
            raise explained(error, self.label) from error
        self._pipeline, self._reader = pipeline, FramesetReader()
        self._empty_runs += 1
        self._unsettled_frames = min(SETTLING_FRAMES, MAX_SETTLING_S * profile.get_streams()[0].fps())
        self._polled_at = time.monotonic()
        self._faulty_since: float | None = None
        _hold_frame_rate(profile.get_device())

    def read(self) -> Frame | None:
        """Polls, because a wait that times out on an unplugged camera blocks for up to 15 s inside the SDK."""
        deadline = time.monotonic() + READ_WAIT_S
        try:
            while (now := time.monotonic()) < deadline:
                frameset = self._pipeline.poll_for_frames()
                # What waits in the queue is at most as old as the last poll.
                may_be_old, self._polled_at = now - self._polled_at > MAX_FRAME_AGE_S, now
                if frameset and not may_be_old and self._is_usable(frameset, now):
                    self._empty_runs = 0
                    return self._reader.frame(frameset, time_s=now)
                time.sleep(POLL_EVERY_S)
        except RuntimeError as error:
            raise explained(error, self.label) from error
        return None

    def close(self) -> None:
        pipeline, self._pipeline = self._pipeline, None
        if pipeline is not None:
            self._is_stuck = not stop_in_time(pipeline)

    def _chosen_device(self) -> Device:
        devices, faults = discover()
        if device := next((each for each in devices if self._serial in (None, each.serial)), None):
            return device
        if faults:
            raise SourceError(faults[0])
        if devices:
            others = ", ".join(device.serial for device in devices)
            raise SourceError(f"{self.label} is not plugged in. The cameras that are: {others}.")
        subject = f"{self.label} is not" if self._serial else "No RealSense camera is"
        raise SourceError(f"{subject} plugged in. Connect it to a USB 3 port; it starts by itself.")

    def _configuration(self, device: Device, pipeline: Any) -> Any:
        """The best stream configuration that the SDK can resolve. Starting any other freezes every thread for 15 s."""
        rs = load_sdk()
        for depth, colour in device.mode_pairs()[:MAX_MODES_TRIED]:
            config = rs.config()
            config.enable_device(device.serial)
            config.enable_stream(rs.stream.depth, depth.width, depth.height, depth.format, depth.fps)
            config.enable_stream(rs.stream.color, colour.width, colour.height, colour.format, colour.fps)
            if config.can_resolve(pipeline):
                return config
        raise SourceError(f"{self.label} offers no mode with colour and depth together. Try a USB 3 port and cable.")

    def _is_usable(self, frameset: Any, now: float) -> bool:
        if fault := self._reader.fault_in(frameset):
            self._faulty_since = self._faulty_since or now
            if now - self._faulty_since > HALF_DEAD_AFTER_S:
                raise SourceError(f"{self.label} is being restarted, as {fault}. If this goes on, plug it in again.")
            return False
        self._faulty_since = None
        self._unsettled_frames -= 1
        return self._unsettled_frames < 0


def _hold_frame_rate(device: Any) -> None:
    """Stop auto-exposure from slowing the colour stream in dim light, which would put it out of step with depth."""
    option = load_sdk().option.auto_exposure_priority
    with suppress(RuntimeError):  # A camera that refuses still works.
        for sensor in device.query_sensors():
            if sensor.supports(option):
                sensor.set_option(option, 0)
