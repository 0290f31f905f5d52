"""The three lightings of the P²CA paper's database."""

from enum import Enum
from typing import NamedTuple


class Lamp(NamedTuple):
    """Light from everywhere, and light from one direction, which points at the lamp in the camera's axes."""

    ambient: float
    strength: float
    towards: tuple[float, float, float]


class Lighting(Enum):
    NATURAL = "natural light"
    SIDE = "strong light from 45°"
    FRONTAL = "frontal light"

    @property
    def lamp(self) -> Lamp:
        return _LAMPS[self]


_LAMPS = {
    Lighting.NATURAL: Lamp(0.52, 0.52, (-0.2, -0.5, -0.843)),
    Lighting.SIDE: Lamp(0.28, 1.0, (0.7, -0.141, -0.7)),
    Lighting.FRONTAL: Lamp(0.36, 0.8, (0.09, -0.15, -0.985)),
}
