"""Things for a simulated scene that must not be taken for a face."""

from dataclasses import dataclass

import numpy as np

from core.head.geometry import HeadPose, turn
from sensors.simulator.paint import grain
from sensors.simulator.props import hand, sheet


@dataclass(frozen=True)
class Hand:
    distance_mm: float = 550.0
    x_mm: float = 0.0

    def draw(self, frame, lamp):
        for mesh in hand():
            mesh.draw(frame, HeadPose(np.eye(3), np.array([self.x_mm, 0.0, self.distance_mm])), lamp)


@dataclass(frozen=True)
class Wall:
    distance_mm: float = 800.0
    yaw_deg: float = 0.0

    def draw(self, frame, lamp):
        plaster = np.array([196, 186, 170]) * (1 + 0.02 * grain(np.random.default_rng(0), (512, 512), 2, 2))[..., None]
        pose = HeadPose(turn(self.yaw_deg), np.array([0.0, 0.0, self.distance_mm]))
        sheet(plaster, 3000).draw(frame, pose, lamp, texel_mm=6)
