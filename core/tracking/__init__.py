"""Following faces from frame to frame, each with its own evidence."""

from core.tracking.scene import Guidance, Scene, TrackedFace
from core.tracking.tracker import Tracker

__all__ = ["Guidance", "Scene", "TrackedFace", "Tracker"]
