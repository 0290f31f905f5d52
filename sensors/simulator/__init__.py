"""Simulated people, props and attacks in a room, seen through a stereo camera with its noise and holes."""

from sensors.simulator.lighting import Lighting
from sensors.simulator.person import CAST, SimulatedPerson
from sensors.simulator.scene import Actor, Attack, SimulatedScene, render, still
from sensors.simulator.source import SimulatorSource

__all__ = [
    "CAST",
    "Actor",
    "Attack",
    "Lighting",
    "SimulatedPerson",
    "SimulatedScene",
    "SimulatorSource",
    "render",
    "still",
]
