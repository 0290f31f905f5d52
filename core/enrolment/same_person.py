"""Checks that faces show the same person, before they are stored under one name."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.gallery import DamagedError, Gallery, Person
from core.head.checks.quality import TO_NAME, Quality
from core.head.face import Face, most_frontal
from core.matching.registry import Variant
from core.recognition.recogniser import Recogniser

# Pair scores. One stranger in a thousand reaches the first, as at a kiosk's default. Measured on London, CFP and LFW,
# SFace leaves 3 of 1,632 clear views of the same person below the second, and 96% of other people.
SAME_PERSON = 3.0
SOMEONE_ELSE = 1.0
CLEAR_VIEW = TO_NAME._replace(yaw_deg=40, pitch_deg=30)


class Sorting(NamedTuple):
    """Faces that were shown to be the person's, those that are plainly someone else's, and those in between."""

    theirs: list[Face]
    others: list[Face]
    unproven: list[Face]

    @property
    def doubted(self) -> list[Face]:
        return self.others + self.unproven


class Verifier:
    """Compares faces with one person, by the best method here, whoever else is in the gallery."""

    def __init__(self, captures: Sequence[Face]) -> None:
        variant = Variant.named()
        self._scorer = variant.scorer()
        self._scorer.update({"": self._scorer.matcher.describe(captures)})
        # The papers' methods can show that a face is someone's, but often score their own as low as a stranger's.
        self._can_exclude = variant.network is not None and self._scorer.calibration is not None
        self._can_exclude &= any(map(_is_clear, captures))

    def pair_score(self, face: Face) -> float:
        """The face's pair score with the person: 0 if it cannot be compared, or is too poor to be named."""
        if Quality.of(face).flaws(TO_NAME):
            return 0.0
        return max((score.value for score in self._scorer.rank(face, limit=1, threshold=SAME_PERSON)), default=0.0)

    def excludes(self, face: Face, pair_score: float) -> bool:
        return self._can_exclude and pair_score < SOMEONE_ELSE and _is_clear(face)


def sort_faces(faces: Sequence[Face], *, held: Sequence[Face] = ()) -> Sorting:
    """Sorts `faces` by whether they show the person in `held` or, if that is empty, in the best of `faces`.

    Each accepted face joins the reference set, so a half profile can lead to a profile.
    """
    theirs = [] if held else [most_frontal([face for face in faces if _is_clear(face)] or faces)]
    waiting, others = [face for face in faces if face not in theirs], []
    while waiting:
        verifier = Verifier([*held, *theirs])
        scores = {face: verifier.pair_score(face) for face in waiting}
        if not (joining := [face for face in waiting if scores[face] >= SAME_PERSON]):
            others = [face for face in waiting if verifier.excludes(face, scores[face])]
            break
        theirs += joining
        waiting = [face for face in waiting if face not in joining]
    return Sorting(theirs, others, [face for face in waiting if face not in others])


def sort_for_person(recogniser: Recogniser, person: Person, faces: Sequence[Face]) -> Sorting:
    """Sorts `faces` by whether they show this enrolled person. One that is named as someone else does not."""
    named = {face: found.id for face in faces if (found := recogniser.judge(face).person)}
    others = [face for face in faces if named.get(face, person.id) != person.id]
    rest = [face for face in faces if face not in others]
    if not rest:
        return Sorting([], others, [])
    if (held := held_captures(recogniser.gallery, person)) or not person.has_face:
        sorting = sort_faces(rest, held=held)
        return sorting._replace(others=others + sorting.others)
    # Their captures are damaged, and only their template can speak for them.
    return Sorting([face for face in rest if face in named], others, [face for face in rest if face not in named])


def shows(gallery: Gallery, person: Person, faces: Sequence[Face]) -> bool:
    """True if any of the faces is one of the person's pictures, or is shown to be them."""
    held = held_captures(gallery, person)
    is_held = len(not_yet_held(gallery, person, faces)) < len(faces)
    return is_held or bool(held and sort_faces(faces, held=held).theirs)


def held_captures(gallery: Gallery, person: Person) -> list[Face]:
    """The person's stored captures, or none if they are damaged: a new capture is the remedy for that."""
    try:
        return list(gallery.captures(person).values())
    except DamagedError:
        return []


def not_yet_held(gallery: Gallery, person: Person, faces: Sequence[Face]) -> list[Face]:
    """The faces whose picture the person does not have already, so that the same files can be enrolled twice."""
    held = [face.frame.colour for face in held_captures(gallery, person)]
    return [face for face in faces if not any(np.array_equal(face.head_region().frame.colour, each) for each in held)]


def _is_clear(face: Face) -> bool:
    return not Quality.of(face).flaws(CLEAR_VIEW)
