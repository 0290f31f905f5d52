"""Loading pyrealsense2, and translating its errors into messages for the operator."""

from contextlib import suppress
from functools import cache
from typing import Any

from core.runtime.quitting import finish_in_time
from sensors.source import SourceError

STOP_WITHIN_S = 2.0  # A working camera stops in well under a second.

_BUSY = "is in use by another program. Close that program; it reconnects by itself."
_NO_ACCESS = "cannot be opened by this user. Install librealsense's 99-realsense-libusb.rules, then plug it in again."
_PRIVACY = "is blocked by Windows. Allow desktop apps under Settings > Privacy > Camera."
_UNPLUGGED = "was unplugged. Plug it in again; it reconnects by itself."

# Every error of the SDK is a RuntimeError; only its text tells them apart.
_MEANINGS = {
    "resource busy": _BUSY,
    "is streaming": _BUSY,
    "0xc00d3704": _BUSY,  # Windows gives its text in the user's language: MF_E_HW_MFT_FAILED_START_STREAMING
    "0xc00d3ea3": _BUSY,  # MF_E_VIDEO_RECORDING_DEVICE_PREEMPTED
    "0x80070020": _BUSY,  # ERROR_SHARING_VIOLATION
    "permission denied": _NO_ACCESS,
    "cannot open '/dev/video": _NO_ACCESS,
    "failed to set power state": _NO_ACCESS,
    "0x80070005": _PRIVACY,  # E_ACCESSDENIED
    "0xc00d3ea2": _UNPLUGGED,  # MF_E_VIDEO_RECORDING_DEVICE_INVALIDATED
    "disconnected": _UNPLUGGED,
    "no device connected": _UNPLUGGED,
    "no such device": _UNPLUGGED,
}


def load_sdk() -> Any:
    try:
        import pyrealsense2
    except ModuleNotFoundError as error:
        raise SourceError(
            "RealSense cameras need the pyrealsense2 package, which is not installed. It comes with Sidelong on "
            "x86-64 Linux and Windows, up to Python 3.14. Elsewhere try `pip install pyrealsense2`, or build it from "
            "librealsense."
        ) from error
    except ImportError as error:
        raise SourceError(
            f"The RealSense library cannot be loaded ({error}). On Debian or Ubuntu: "
            "sudo apt-get install libusb-1.0-0 libudev1"
        ) from error
    return pyrealsense2


def new_context() -> Any:
    """A context without discovery over the network, which a user's realsense-config.json could turn on."""
    return load_sdk().context({"dds": {"enabled": False}})


@cache
def camera_context() -> Any:
    """The one context for cameras. Destroying one holds every thread for 100 ms, so a retry must not make its own."""
    return new_context()


def stop_in_time(pipeline: Any) -> bool:
    """Stop a pipeline, or give it up and return False: after a USB fault `stop` may never return."""

    def stop() -> None:
        with suppress(RuntimeError):  # Unplugging leaves it stopped already.
            pipeline.stop()

    return finish_in_time(stop, "a RealSense pipeline to stop", limit_s=STOP_WITHIN_S)


def explained(error: RuntimeError, subject: str) -> SourceError:
    """The SDK's error as a cause and a remedy."""
    text = str(error).casefold()
    meaning = next((meaning for sign, meaning in _MEANINGS.items() if sign in text), f"failed: {error}")
    return SourceError(f"{subject} {meaning}")
