"""Decides whether a newcomer is someone who is enrolled already, for the window, the commands and the sheet."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from core.enrolment.review import Review
from core.enrolment.same_person import not_yet_held
from core.enrolment.spelling import is_respelling
from core.errors import SidelongError
from core.gallery import Person
from core.gallery.search import ref_key
from core.head.face import Face
from core.recognition.recogniser import Recogniser


class Shared(Enum):
    """What a newcomer has in common with someone who is enrolled."""

    NOTHING = auto()
    # These three are enough to take them for that person.
    REF_AND_NAME = auto()
    NAME_AND_FACE = auto()
    SOLE_NAME = auto()  # nobody else of that name fits, and there are no two faces to compare
    # These are for the operator to judge.
    REF = auto()
    SIMILAR_REF = auto()  # such as 7 and 0007
    FACE = auto()
    NAME = auto()


class Match(NamedTuple):
    """The enrolled person whom a newcomer resembles, and how. `review` is set if their faces were compared."""

    shared: Shared
    person: Person | None = None
    review: Review | None = None

    @property
    def same_person(self) -> Person | None:
        return self.person if self.shared in (Shared.REF_AND_NAME, Shared.NAME_AND_FACE, Shared.SOLE_NAME) else None


class Identities:
    """Matches newcomers to enrolled people. Make one for each enrolment or import, as it indexes everyone."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._gallery = recogniser, recogniser.gallery
        self._by_ref_key = defaultdict[str, list[Person]](list)
        for person in self._gallery.people():
            if person.ref:
                self._by_ref_key[ref_key(person.ref)].append(person)

    def who_is(self, name: str, ref: str | None, captures: Sequence[Face]) -> Match:
        """Finds whom a newcomer matches: by ref, then face, then name. Raises if namesakes need a ref to tell."""
        self._gallery.refresh()
        namesakes = self._gallery.called(name)
        if by_ref := self._by_ref(name, ref, namesakes):
            return by_ref
        if not captures:
            return _match_by_name_and_face(ref, namesakes, None)
        for person in namesakes:
            self._recogniser.rebuild(person.id)  # another process may have only just enrolled them
        review = Review.of(self._recogniser, captures)
        pictured = [each for each in namesakes if len(not_yet_held(self._gallery, each, captures)) < len(captures)]
        shown = [*pictured, *filter(None, map(self._gallery.person, review.duplicates))]
        return _match_by_name_and_face(ref, namesakes, shown)._replace(review=review)

    def foresee(self, name: str, ref: str | None, *, has_photo: bool) -> Match:
        """As `who_is`, without opening the photo: it is assumed to show whoever has that name."""
        namesakes = self._gallery.called(name)
        shown = [each for each in namesakes if each.has_face and not (ref and each.ref)] if has_photo else None
        return self._by_ref(name, ref, namesakes) or _match_by_name_and_face(ref, namesakes, shown)

    def _by_ref(self, name: str, ref: str | None, namesakes: list[Person]) -> Match | None:
        if not ref:
            return None
        if holder := self._gallery.with_ref(ref):
            holders = [holder]
        else:
            key = ref_key(ref)
            current = [self._gallery.person(each.id) for each in self._by_ref_key.get(key, ())]
            holders = [each for each in (*namesakes, *current) if each and each.ref and ref_key(each.ref) == key]
        if same := next((each for each in holders if each.is_called(name) or is_respelling(each.name, name)), None):
            return Match(Shared.REF_AND_NAME, same)
        return Match(Shared.REF if holders[0].ref == ref else Shared.SIMILAR_REF, holders[0]) if holders else None


def _match_by_name_and_face(ref: str | None, namesakes: list[Person], shown: list[Person] | None) -> Match:
    """Matches by name and face. `shown` lists who has that face, best first, and is None without a picture."""
    fitting = [each for each in namesakes if not (ref and each.ref)]
    if shown and shown[0].id in {each.id for each in fitting}:
        return Match(Shared.NAME_AND_FACE, shown[0])
    # A name alone never hands out a ref, nor gives a face to a member who has a ref.
    if not ref and (unknown := [each for each in namesakes if shown is None or not each.has_face]):
        if unknown[1:]:
            raise SidelongError(f"{len(unknown)} people are called {unknown[0].name}. Give a ref.")
        if shown is None or not unknown[0].ref:
            return Match(Shared.SOLE_NAME, unknown[0])
    if shown:
        return Match(Shared.FACE, shown[0])
    return Match(Shared.NAME, min(namesakes, key=lambda each: each.has_face)) if namesakes else Match(Shared.NOTHING)
