"""Which cameras are plugged in, and which of their modes suits a face."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from sensors.realsense.framesets import TO_RGB
from sensors.realsense.sdk import camera_context, explained, load_sdk
from sensors.source import SourceError

COLOUR_SIZE = 640, 480
DEPTH_SIZE = 848, 480  # The D435's and D455's most accurate mode; it lets a D415 see closer than its own best does.
FRAMES_PER_S = 30
# USB 2 lists each stream at 30 frames a second but barely carries both; the SDK's own default there is this.
USB2_DEPTH_SIZE, USB2_FRAMES_PER_S = (640, 480), 15


class Mode(NamedTuple):
    width: int
    height: int
    fps: int
    format: Any
    sensor: int


@dataclass(frozen=True)
class Device:
    name: str
    serial: str
    on_usb2: bool
    depth_modes: tuple[Mode, ...]
    colour_modes: tuple[Mode, ...]

    @property
    def label(self) -> str:
        return f"{self.name} {self.serial}" + (" (on USB 2: slower; use a USB 3 port)" if self.on_usb2 else "")

    def mode_pairs(self) -> list[tuple[Mode, Mode]]:
        """(depth, colour) at one rate, best first. Streams from one sensor, as on a D405, must also share a size."""
        pairs = [
            (depth, colour)
            for depth, colour in product(self.depth_modes, self.colour_modes)
            if depth.fps == colour.fps and (depth.sensor != colour.sensor or depth[:2] == colour[:2])
        ]
        return sorted(pairs, key=lambda pair: self._shortfall(*pair))

    def _shortfall(self, depth: Mode, colour: Mode) -> tuple[float, int]:
        depth_size, fps = (USB2_DEPTH_SIZE, USB2_FRAMES_PER_S) if self.on_usb2 else (DEPTH_SIZE, FRAMES_PER_S)
        size = _size_shortfall(depth, depth_size) + _size_shortfall(colour, COLOUR_SIZE)
        return size + abs(math.log(depth.fps / fps)), list(TO_RGB).index(colour.format.name)


def _size_shortfall(mode: Mode, wanted: tuple[int, int]) -> float:
    """A penalty for a size other than the wanted one. Too few pixels cost more than too many."""
    ratios = math.log(mode.width / wanted[0]), math.log(mode.height / wanted[1])
    return sum(ratio if ratio > 0 else -3 * ratio for ratio in ratios)


class Discovery(NamedTuple):
    devices: list[Device]
    faults: list[str]
    """Why the SDK, or a camera that is plugged in, cannot be used."""


def discover() -> Discovery:
    found = Discovery([], [])
    try:
        listed = camera_context().query_devices()
    except SourceError as error:
        return Discovery([], [str(error)])
    except RuntimeError as error:
        return Discovery([], [str(explained(error, "A RealSense camera"))])
    for index in range(len(listed)):
        try:
            device = _described(listed[index])
        except RuntimeError as error:
            found.faults.append(str(explained(error, "A RealSense camera")))
            continue
        if device.depth_modes and device.colour_modes:
            found.devices.append(device)
        elif device.depth_modes:  # The SDK may list plain webcams too; those are no fault.
            found.faults.append(f"{device.label} has no colour stream, and recognition needs one.")
    return found


def reset(serial: str) -> None:
    """Restart a camera as replugging would. It leaves the bus for a few seconds."""
    key = load_sdk().camera_info.serial_number
    for device in camera_context().query_devices():
        if device.supports(key) and device.get_info(key) == serial:
            device.hardware_reset()


def _described(device: Any) -> Device:
    rs = load_sdk()
    depth_modes, colour_modes = list[Mode](), list[Mode]()
    for number, sensor in enumerate(device.query_sensors()):
        for profile in sensor.get_stream_profiles():
            is_depth = profile.stream_type() == rs.stream.depth and profile.format() == rs.format.z16
            is_colour = profile.stream_type() == rs.stream.color and profile.format().name in TO_RGB
            if is_depth or is_colour:
                video = profile.as_video_stream_profile()
                mode = Mode(video.width(), video.height(), video.fps(), video.format(), number)
                (depth_modes if is_depth else colour_modes).append(mode)
    name, serial, usb = (
        device.get_info(key) if device.supports(key) else ""
        for key in (rs.camera_info.name, rs.camera_info.serial_number, rs.camera_info.usb_type_descriptor)
    )
    return Device(name, serial, usb.startswith("2"), tuple(depth_modes), tuple(colour_modes))
