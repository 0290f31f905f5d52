"""The simulated people and scenes that the benchmark runs on."""

from collections.abc import Iterable, Iterator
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
FIRST_STRANGER = 200_000  # above anyone who is enrolled
# Neighbours turn by less than someone alone, and stand in two rows, the upper one behind the lower.
GROUP_TURN_DEG, PER_ROW, APART_MM = 30, 4, 290
ROWS_MM = (230, 1200), (-250, 1400)  # y and distance


class Shot(NamedTuple):
    """A frame, and the names of the members in it."""

    names: frozenset[str]
    frame: Frame


def person(number: int) -> SimulatedPerson:
    """The simulator's cast, and after them as many other people as are asked for."""
    return CAST[number] if number < len(CAST) else SimulatedPerson(FIRST_EXTRA_SEED + number - len(CAST))


def draw(*actors: Actor, number: int = 0) -> Frame:
    """A 640x480 RGB-D frame, with the noise and the time of that frame `number` in a stream."""
    return render(SimulatedScene(actors), seed=number, time_s=number / FRAMES_PER_S)


def portrait(number: int, yaw_deg: float = 0.0) -> Frame:
    return draw(Actor(person(number), yaw_deg))


def stream(visits: int, *, first: int = 0) -> Iterator[Shot]:
    """Each visitor faces the camera, turns to one side and back, and is replaced at once by the next."""
    for visit in range(visits):
        yield from visit_of([Actor(person(first + visit % CAST_SIZE))], visit)


def crowd(visits: int, *, members: int) -> Iterator[Shot]:
    """As `stream`, for groups of two strangers and two of the first `members` people."""
    for visit in range(visits):
        pairs = ((n % members, FIRST_STRANGER + n) for n in range(2 * visit, 2 * visit + min(members, 2)))
        yield from visit_of(group(number for pair in pairs for number in pair), visit)


def visit_of(actors: list[Actor], visit: int = 0) -> Iterator[Shot]:
    """The frames of one visit. The actors turn to one side and back, so it can be played in a loop."""
    turn_deg = TURN_DEG if len(actors) == 1 else GROUP_TURN_DEG
    names = frozenset(actor.person.name for actor in actors if actor.person in CAST)
    for step in range(stream_length(1)):
        turned = (_turning(actor, step, (-1) ** visit * turn_deg) for actor in actors)
        yield Shot(names, draw(*turned, number=stream_length(visit) + step))


def group(people: Iterable[int]) -> list[Actor]:
    """These people, standing in rows."""
    actors = []
    for place, number in enumerate(people):
        row, column = divmod(place, PER_ROW)
        x_mm, (y_mm, distance_mm) = APART_MM * (column - (PER_ROW - 1) / 2), ROWS_MM[row]
        actors.append(Actor(person(number), x_mm=x_mm, y_mm=y_mm, distance_mm=distance_mm))
    return actors


def stream_length(visits: int) -> int:
    return visits * STAY_S * FRAMES_PER_S


def _turning(actor: Actor, step: int, turn_deg: float) -> Actor:
    """The actor at this frame of a visit."""
    phase = np.pi * step / stream_length(1)
    return replace(actor, yaw_deg=turn_deg * np.sin(phase) ** 2, pitch_deg=4 * np.sin(4 * phase))
