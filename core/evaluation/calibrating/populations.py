"""The people whom a calibration is fitted on: the sets as they are, and harder cases that are made from them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from core.errors import SidelongError
from core.evaluation.calibrating.degradation import DEGRADATIONS, degraded
from core.evaluation.metrics import grouped
from core.evaluation.study import Study
from core.head.face import Face
from core.matching.registry import Method

# Fewer give under 2,500 impostor pairs in the two halves, which show nothing rarer than 1 in 100.
MIN_PEOPLE, MIN_PROBES = 50, 100
DERIVED_PEOPLE, DERIVED_PROBES_EACH = 200, 3
MANY_CAPTURES, MANY_CAPTURES_EVERY = 5, 4  # in the trials, every fourth person is enrolled from several sides
PROFILE_DEG = 60.0
DRAWN = "drawn"


class Population(NamedTuple):
    """People who could share a gallery. `artefact` names what is wrong with all their pictures, if anything."""

    title: str
    captures: dict[str, list[Face]]
    probes: list[tuple[str, Face]]
    artefact: str = ""
    is_given: bool = True  # and not made from others

    def drawn_for(self, method: Method) -> "Population":
        """As many of the people and probes, at random, as the method can afford to compare."""
        rng = np.random.default_rng(0)
        people = rng.permutation(list(self.captures))[: 2 * method.trial_gallery].tolist()
        probes = [self.probes[place] for place in rng.permutation(len(self.probes))[: method.trial_probes]]
        captures = {person: self.captures[person] for person in people}
        if method.fits_side_captures:
            # A capture from the probe's side is more like any stranger there, which only a mixed gallery shows.
            further = grouped(self.probes, lambda probe: probe[0])
            for person in people[::MANY_CAPTURES_EVERY]:
                captures[person] = [*captures[person], *(face for _, face in further.get(person, []))][:MANY_CAPTURES]
        return self._replace(captures=captures, probes=probes)


def require_enough(people: int, probes: int) -> None:
    if people < MIN_PEOPLE or probes < MIN_PROBES:
        raise SidelongError(
            f"Calibrating needs at least {MIN_PEOPLE} people to enrol and {MIN_PROBES} further pictures, each with a "
            f"face. There are {people} and {probes}. Nothing was changed."
        )


def populations_of(studies: Iterable[Study], method: Method) -> Iterator[Population]:
    """The studies' own, then the same people enrolled from the side and, if needed, blurred, dark and masked.

    Only a few faces of a study are kept once the next is asked for, so memory does not grow with their number.
    """
    rng, frontal, sideways, people, probes = np.random.default_rng(0), _Few(), _Few(), set[str](), 0
    for study in studies:
        found = [(sample.person, face) for sample, face in study.probes if face]
        population = Population(study.title, study.captures, found, DRAWN if study.simulated else "")
        if not study.simulated:
            people, probes = people | study.captures.keys(), probes + len(found)
            sideways.add(_faces_by_person(population, rng, profile_first=True))
            if method.fits_spoilt:
                frontal.add(_faces_by_person(population, rng))
        yield population
        del study, found, population  # before the next set's faces are found
    require_enough(len(people), probes)
    yield _population("enrolled from the side", sideways.faces)
    for how in DEGRADATIONS if method.fits_spoilt else ():
        spoilt = {person: [degraded(face, how, rng) for face in faces] for person, faces in frontal.faces.items()}
        yield _population(how, spoilt, artefact=how)


class _Few:
    """`DERIVED_PEOPLE` people, taken from each set in turn."""

    def __init__(self) -> None:
        self._ranked: list[tuple[int, str, list[Face]]] = []

    def add(self, people: Iterable[tuple[str, list[Face]]]) -> None:
        self._ranked += [(rank, person, faces) for rank, (person, faces) in enumerate(people)]
        self._ranked = sorted(self._ranked, key=lambda each: each[0])[:DERIVED_PEOPLE]

    @property
    def faces(self) -> dict[str, list[Face]]:
        return {person: faces for _, person, faces in self._ranked}


def _faces_by_person(
    population: Population, rng: np.random.Generator, *, profile_first: bool = False
) -> Iterator[tuple[str, list[Face]]]:
    """Each person with a face to enrol, followed by a few probes."""
    probes = grouped(population.probes, lambda probe: probe[0])
    for person in sorted(population.captures.keys() & probes.keys()):
        faces = [population.captures[person][0], *(face for _, face in probes[person])]
        faces[1:] = [faces[place] for place in 1 + rng.permutation(len(faces) - 1)]
        starts = (face for face in faces if not profile_first or abs(face.pose.yaw_deg) > PROFILE_DEG)
        if (first := next(starts, None)) is not None:
            yield person, [first, *[face for face in faces if face is not first][:DERIVED_PROBES_EACH]]


def _population(title: str, faces: dict[str, list[Face]], *, artefact: str = "") -> Population:
    probes = [(person, face) for person, own in faces.items() for face in own[1:]]
    return Population(title, {person: own[:1] for person, own in faces.items()}, probes, artefact, is_given=False)
