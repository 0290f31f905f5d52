"""Loading pyrealsense2, and putting its errors into an operator's words."""

from typing import Any

from sensors.source import SourceError

_BUSY = "is in use by another program. Close that program; it reconnects by itself."
_NO_ACCESS = "cannot be opened by this user. Install librealsense's 99-realsense-libusb.rules, then plug it in again."
_PRIVACY = "is blocked by Windows. Allow desktop apps under Settings > Privacy > Camera."
_UNPLUGGED = "was unplugged. Plug it in again; it reconnects by itself."

# Every error of the SDK is a RuntimeError; only its text tells them apart.
_MEANINGS = {
    "resource busy": _BUSY,
    "is streaming": _BUSY,
    "permission denied": _NO_ACCESS,
    "cannot open '/dev/video": _NO_ACCESS,
    "failed to set power state": _NO_ACCESS,
    "access is denied": _PRIVACY,
    "disconnected": _UNPLUGGED,
    "no device connected": _UNPLUGGED,
    "no such device": _UNPLUGGED,
}


def load_sdk() -> Any:
    try:
        import pyrealsense2
    except ModuleNotFoundError as error:
        raise SourceError(
            "RealSense cameras need the pyrealsense2 package, which is not installed. It has no wheel for macOS and "
            "few for ARM; there, build it from librealsense."
        ) from error
    except ImportError as error:
        raise SourceError(
            f"The RealSense library cannot be loaded ({error}). On Debian or Ubuntu: "
            "sudo apt-get install libusb-1.0-0 libudev1"
        ) from error
    return pyrealsense2


def new_context() -> Any:
    """A user's realsense-config.json could otherwise turn on discovery over the network."""
    return load_sdk().context({"dds": {"enabled": False}})


def explained(error: RuntimeError, subject: str) -> SourceError:
    text = str(error).casefold()
    meaning = next((meaning for sign, meaning in _MEANINGS.items() if sign in text), f"failed: {error}")
    return SourceError(f"{subject} {meaning}")
