"""The simulator as a source of frames."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.frame import Frame
from sensors.simulator.person import CAST
from sensors.simulator.scene import Actor, SimulatedScene, render

FRAMES_PER_S = 30
STAY_S, GAP_S = 12.0, 1.0

Script = Callable[[float], SimulatedScene]

# The most that someone moves between two frames.
_STEPS = {"yaw_deg": 5.0, "pitch_deg": 3.0, "roll_deg": 3.0, "distance_mm": 25.0, "x_mm": 25.0, "y_mm": 25.0}


def visitors(time_s: float) -> SimulatedScene:
    """A script in which each of the cast faces the camera, looks to both sides and leaves the room empty."""
    visit, elapsed_s = divmod(time_s, STAY_S + GAP_S)
    if elapsed_s >= STAY_S:
        return SimulatedScene()
    phase = 2 * np.pi * max(elapsed_s / STAY_S - 0.25, 0) / 0.75
    return SimulatedScene((Actor(CAST[int(visit) % len(CAST)], 80 * np.sin(phase), 4 * np.sin(2 * phase)),))


class SimulatorSource:
    """Shows a scene, or a script that gives the scene at each time; by default, the cast taking turns."""

    label = "Simulated camera"
    is_recording, has_depth, camera_id = False, True, None

    def __init__(self, scene: SimulatedScene | Script = visitors) -> None:
        self._wanted = scene
        self.open()

    def show(self, scene: SimulatedScene | Script) -> None:
        """Change the scene, from any thread. Whoever stays in it moves to their new pose at a human speed."""
        self._wanted = scene

    def open(self) -> None:
        self._next_frame = 0
        self._started_s = time.monotonic()
        self.shown = SimulatedScene()  # the ground truth of the latest frame

    def read(self) -> Frame:
        due = (time.monotonic() - self._started_s) * FRAMES_PER_S
        number = max(self._next_frame, int(due))  # a camera does not wait for a slow reader
        time.sleep(max(number - due, 0) / FRAMES_PER_S)
        self._next_frame, time_s, wanted = number + 1, number / FRAMES_PER_S, self._wanted
        self.shown = _moved_towards(wanted, self.shown) if isinstance(wanted, SimulatedScene) else wanted(time_s)
        return render(self.shown, seed=number, time_s=time_s)

    def close(self) -> None:
        """There is no device to let go of."""


def _moved_towards(wanted: SimulatedScene, shown: SimulatedScene) -> SimulatedScene:
    present = {(actor.person, actor.attack): actor for actor in shown.subjects if isinstance(actor, Actor)}

    def moved(actor: Actor) -> Actor:
        before = present.pop((actor.person, actor.attack), actor)
        pose = {
            name: min(max(getattr(actor, name), getattr(before, name) - step), getattr(before, name) + step)
            for name, step in _STEPS.items()
        }
        return replace(actor, **pose)

    return replace(wanted, subjects=tuple(moved(each) if isinstance(each, Actor) else each for each in wanted.subjects))
