"""How one person's head departs from the mean head."""

import numpy as np

from core.frame import Array
from core.views.whole.blank import ramp
from sensors.simulator.paint import bump
from sensors.simulator.person import SimulatedPerson

# A feature on the +x side, the reach of its influence, and the standard deviation of its shift, all in mm.
_FEATURES = {
    "nose tip": ((0, 0, 0), (16, 14, 20), (0, 1.9, 2.0)),
    "nose bridge": ((0, -20, 14), (11, 14, 20), (0, 0, 2.2)),
    "nose wing": ((16, 6, 18), (11, 11, 20), (2.4, 1.0, 1.0)),
    "nose": ((0, 0, 10), (30, 24, 40), (0, 2.0, 1.0)),
    "eye": ((32, -29, 38), (26, 20, 40), (2.2, 1.6, 1.8)),
    "brow": ((28, -48, 28), (30, 12, 40), (0, 1.2, 2.0)),
    "forehead": ((0, -85, 35), (60, 32, 60), (0, 2.0, 3.5)),
    "cheekbone": ((55, -4, 50), (24, 22, 36), (2.6, 2.0, 2.2)),
    "cheek": ((48, 28, 48), (22, 26, 36), (3.0, 0, 2.6)),
    "mouth": ((0, 39, 18), (36, 20, 40), (0, 2.2, 2.4)),
    "mouth corner": ((25, 39, 29), (15, 14, 25), (2.2, 1.0, 0.8)),
    "lips": ((0, 39, 14), (20, 10, 20), (0, 0, 1.4)),
    "chin": ((0, 76, 28), (32, 22, 44), (0, 3.6, 3.4)),
    "chin corner": ((22, 74, 36), (20, 20, 34), (2.6, 1.0, 0)),
    "jaw": ((58, 52, 85), (30, 32, 50), (3.8, 2.6, 0)),
    "temple": ((72, -55, 90), (36, 45, 70), (2.6, 0, 0)),
}
_MASCULINE_MM = {"jaw": (2, 1, 0), "chin": (0, 1.5, -1), "chin corner": (1.5, 0, 0), "brow": (0, 0.5, -1.5)}
_PROPORTION_SD = (0.03, 0.025, 0.03)
_ASYMMETRY_SD_MM = 0.5


def reshape(mean_mm: Array, person: SimulatedPerson) -> Array:
    """Move points (..., 3) on or near the mean head to their places on this person's head."""
    rng = person.rng_for("shape")
    x, y, z = np.moveaxis(mean_mm.astype(np.float32), -1, 0)
    outwards = 2 * ramp(x, -10, 10) - 1
    shift = np.zeros((3, *x.shape), np.float32)
    for name, (centre, reach, deviation) in _FEATURES.items():
        move = np.clip(rng.standard_normal(3), -1.8, 1.8) * deviation
        move += np.array(_MASCULINE_MM.get(name, (0, 0, 0))) * (1 if person.traits.is_masculine else -1)
        lopsided = rng.normal(0, _ASYMMETRY_SD_MM, 3)
        weight = bump((np.abs(x) - centre[0]) / reach[0], (y - centre[1]) / reach[1], (z - centre[2]) / reach[2])
        shift[0] += weight * (move[0] * outwards + lopsided[0])
        shift[1:] += weight * (move[1:, None] + lopsided[1:, None] * outwards.ravel()).reshape(2, *x.shape)
    proportions = 1 + np.clip(rng.standard_normal(3), -1.8, 1.8) * _PROPORTION_SD
    moved: Array = (mean_mm + np.moveaxis(shift, 0, -1)) * proportions
    return moved
