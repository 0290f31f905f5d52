"""Intel RealSense cameras and their recordings. The SDK is imported on first use, by the thread that uses it."""

from sensors.realsense.camera import RealSenseCamera, named, plugged_in
from sensors.realsense.devices import discover
from sensors.realsense.recording import RealSenseRecording

__all__ = ["RealSenseCamera", "RealSenseRecording", "discover", "named", "plugged_in"]
