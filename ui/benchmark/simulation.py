"""The simulated people and scenes that the benchmark runs on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.frame import Frame
from sensors.simulator import CAST, Actor, SimulatedPerson, SimulatedScene, render

FRAMES_PER_S = 30
CAST_SIZE = 6  # the people, from number 0, who visit. Those with higher numbers are only enrolled.
FIRST_EXTRA_SEED = 1000  # above the seeds of the cast
STAY_S = 3
TURN_DEG = 80


class Shot(NamedTuple):
    """A frame, and the name under which the person in it is enrolled."""

    name: str
    frame: Frame


def person(number: int) -> SimulatedPerson:
    """The simulator's cast, and after them as many other people as are asked for."""
    return CAST[number] if number < len(CAST) else SimulatedPerson(FIRST_EXTRA_SEED + number - len(CAST))


def draw(*actors: Actor, number: int = 0) -> Frame:
    """A 640x480 RGB-D frame, with the noise and the time of that frame `number` in a stream."""
    return render(SimulatedScene(actors), seed=number, time_s=number / FRAMES_PER_S)


def portrait(number: int, yaw_deg: float = 0.0) -> Frame:
    return draw(Actor(person(number), yaw_deg))


def stream(visits: int) -> Iterator[Shot]:
    """Each visitor faces the camera, turns to one side and back, and is replaced at once by the next."""
    for number in range(stream_length(visits)):
        visit, step = divmod(number, stream_length(1))
        actor = turning(Actor(person(visit % CAST_SIZE)), step, (-1) ** visit * TURN_DEG)
        yield Shot(actor.person.name, draw(actor, number=number))


def stream_length(visits: int) -> int:
    return visits * STAY_S * FRAMES_PER_S


def turning(actor: Actor, step: int, turn_deg: float) -> Actor:
    """The actor at this frame of a visit, which ends in the pose in which it began."""
    phase = np.pi * step / stream_length(1)
    return replace(actor, yaw_deg=turn_deg * np.sin(phase) ** 2, pitch_deg=4 * np.sin(4 * phase))
