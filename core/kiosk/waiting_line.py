"""Remembers where people queue, or one would be logged whenever the visitor before them looked away."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.frame import Array
from core.head.face import Face
from core.kiosk.zone import SAME_HEAD_MM, distance_mm

BEHIND_RATIO = 1.2  # someone this many times as far away as the visitor is behind them
NEAREST_MM = 600.0  # nobody is asked to come closer than this
WAITING_S = 0.5  # in a shorter time, one of the two was only passing
QUEUE_S = 10.0  # whoever still stands there after this wants the kiosk


@dataclass
class _Place:
    """Where a head was seen behind a visitor. It is a mean, so it does not follow someone who steps up."""

    centre_mm: Array
    first_s: float
    last_s: float
    sightings: int = 1

    def is_recent(self, now_s: float) -> bool:
        return now_s - self.last_s < (QUEUE_S if self.has_waited else WAITING_S)

    @property
    def has_waited(self) -> bool:
        return self.last_s - self.first_s >= WAITING_S

    def holds(self, face: Face) -> bool:
        return bool(np.linalg.norm(face.pose.skull_centre_mm - self.centre_mm) < SAME_HEAD_MM)


class WaitingLine:
    """Knows those who wait by their place and not their track, which breaks whenever the visitor hides them."""

    def __init__(self) -> None:
        self._places: list[_Place] = []

    def follow(self, visitor: Face, others: Iterable[Face], now_s: float) -> None:
        """Notes who stands behind the visitor on this frame."""
        self._places = [each for each in self._places if each.is_recent(now_s)]
        for face in (each for each in others if is_behind(each, visitor)):
            if (place := next((each for each in self._places if each.holds(face)), None)) is None:
                self._places.append(_Place(face.pose.skull_centre_mm, now_s, now_s))
            else:
                place.last_s, place.sightings = now_s, place.sightings + 1
                place.centre_mm = place.centre_mm + (face.pose.skull_centre_mm - place.centre_mm) / place.sightings

    def is_waiting(self, face: Face, now_s: float) -> bool:
        """True for a face that has not stepped up from a place in the queue."""
        places = (each for each in self._places if each.has_waited and each.is_recent(now_s))
        return distance_mm(face) > NEAREST_MM and any(each.holds(face) for each in places)


def is_behind(face: Face, visitor: Face) -> bool:
    return distance_mm(face) > BEHIND_RATIO * distance_mm(visitor)
