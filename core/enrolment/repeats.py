"""Finds pictures that a person has already, so that the same files can be enrolled twice."""

from collections.abc import Sequence

import numpy as np

from core.gallery import DamagedError, Gallery, Person
from core.head.face import Face


def not_yet_held(gallery: Gallery, person: Person, captures: Sequence[Face]) -> list[Face]:
    held = [face.frame.colour for face in held_captures(gallery, person)]
    return [
        face for face in captures if not any(np.array_equal(face.head_region().frame.colour, each) for each in held)
    ]


def held_captures(gallery: Gallery, person: Person) -> list[Face]:
    try:
        return list(gallery.captures(person).values())
    except DamagedError:  # a new capture is the remedy
        return []
