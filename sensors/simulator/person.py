"""A simulated person: everything about them follows from a seed."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from core.frame import Array

_SKIN_TONES = np.array([[244, 208, 188], [232, 186, 158], [210, 160, 124], [176, 124, 90], [136, 90, 64], [98, 64, 48]])
# From the darkest: darker skin draws from the first few only.
_HAIR_COLOURS = [
    (26, 23, 24),
    (48, 35, 29),
    (86, 58, 38),
    (128, 92, 56),
    (126, 66, 40),
    (184, 154, 110),
]
_GREY_HAIR = (160, 157, 153)
_IRIS_COLOURS = [(52, 32, 22), (84, 52, 28), (112, 92, 48), (84, 112, 84), (88, 124, 156), (120, 134, 142)]
_SHIRT_COLOURS = [
    (52, 84, 132),
    (150, 58, 62),
    (58, 112, 96),
    (206, 160, 70),
    (74, 76, 88),
    (118, 88, 142),
    (214, 214, 208),
]


class HairStyle(Enum):
    BALD = auto()
    CROPPED = auto()
    PARTED = auto()
    CURLY = auto()
    BUN = auto()
    BOB = auto()
    LONG = auto()


@dataclass(frozen=True, eq=False)
class Traits:
    """`scale` is the head's size against the mean head; the other numbers run from 0 to 1, and colours are RGB."""

    scale: float
    is_masculine: bool
    age: float
    skin: Array
    hair: Array
    iris: Array
    shirt: Array
    hair_style: HairStyle
    beard: float
    freckles: float


@dataclass(frozen=True)
class SimulatedPerson:
    seed: int
    label: str = ""

    @property
    def name(self) -> str:
        return f"Simulated {self.label or self.seed}"

    def rng_for(self, part: str) -> np.random.Generator:
        """A random generator for one part of the person, so that changing how one is drawn leaves the others alone."""
        return np.random.default_rng([self.seed, *part.encode()])

    @cached_property
    def traits(self) -> Traits:
        rng = self.rng_for("traits")
        is_masculine, darkness = bool(rng.random() < 0.5), rng.random() ** 1.3
        skin = [np.interp(darkness, np.linspace(0, 1, len(_SKIN_TONES)), channel) for channel in _SKIN_TONES.T]
        choices, age = 2 if darkness > 0.45 else None, rng.random()
        hair = np.array(_GREY_HAIR if age > 0.86 else rng.choice(_HAIR_COLOURS[:choices]), float)
        styles = list(HairStyle)[:4] if is_masculine else list(HairStyle)[2:]
        return Traits(
            scale=rng.uniform(0.97, 1.06) if is_masculine else rng.uniform(0.92, 1.01),
            is_masculine=is_masculine,
            age=age,
            skin=np.array(skin) * rng.normal(1, 0.006, 3),
            hair=hair * rng.uniform(0.85, 1.1),
            iris=np.array(rng.choice(_IRIS_COLOURS[:choices]), float),
            shirt=np.array(rng.choice(_SHIRT_COLOURS), float),
            hair_style=styles[rng.integers(len(styles))],
            beard=float(rng.choice([0.08, 0.15, 0.35, 0.9])) if is_masculine else 0.0,
            freckles=rng.random() if rng.random() < 0.3 else 0.0,
        )


# The demo's people, chosen among the first 160 seeds for looking unlike each other.
CAST = tuple(SimulatedPerson(seed, label) for label, seed in zip("ABCDEF", (134, 127, 92, 11, 123, 50), strict=True))
