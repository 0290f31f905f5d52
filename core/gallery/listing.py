"""Who is in the gallery, by id, by name, by ref and by when they last changed."""

import threading
from collections.abc import Mapping
from itertools import takewhile

from core.gallery.person import Person


class Listing:
    """For any thread. A change, and any question but `people`, costs the same however many people there are."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._people: dict[str, Person] = {}
        self._everyone: dict[str, Person] | None = None  # a copy, made when it is asked for
        self._ids_by_name: dict[str, tuple[str, ...]] = {}
        self._ids_by_ref: dict[str, tuple[str, ...]] = {}
        self._ids_by_badge: dict[str, tuple[str, ...]] = {}  # only badges that differ from the ref
        self._revision = 0
        self._revisions: dict[str, int] = {}  # of each id's last change, oldest first

    @property
    def people(self) -> Mapping[str, Person]:
        """A snapshot of everyone, by id."""
        with self._lock:
            if self._everyone is None:
                self._everyone = self._people.copy()
            return self._everyone

    def with_id(self, person_id: str) -> Person | None:
        return self._people.get(person_id)

    def called(self, name: str) -> list[Person]:
        """The people with this name in any letter case, oldest first."""
        return sorted(self._filed(self._ids_by_name, name), key=lambda person: person.enrolled_at)

    def with_ref(self, ref: str) -> Person | None:
        """The person with this ref. Letter case counts only if two refs differ in nothing else."""
        people = self._filed(self._ids_by_ref, ref)
        return people[0] if len(people) == 1 else next((person for person in people if person.ref == ref), None)

    def with_badge(self, number: str) -> list[Person]:
        """Everyone whose badge has this number. Someone who was given no badge number has their ref as one."""
        by_ref = self.with_ref(number)
        return self._filed(self._ids_by_badge, number) + ([by_ref] if by_ref and not by_ref.membership.badge else [])

    def changed_since(self, revision: int) -> tuple[int, dict[str, Person | None]]:
        """The present revision, and who has come, gone or been altered, oldest change first. 0 brings them all."""
        with self._lock:
            ids = list(takewhile(lambda each: self._revisions[each] > revision, reversed(self._revisions)))
            return self._revision, {person_id: self._people.get(person_id) for person_id in reversed(ids)}

    def change(self, changes: Mapping[str, Person | None]) -> None:
        """Adds, replaces or, with None, removes people by id."""
        with self._lock:
            self._revision, self._everyone = self._revision + 1, None
            for person_id, person in changes.items():
                before = self._people.get(person_id)
                if person is None:
                    self._people.pop(person_id, None)
                else:
                    self._people[person_id] = person
                _refile(self._ids_by_name, person_id, before.name if before else None, person.name if person else None)
                _refile(self._ids_by_ref, person_id, before.ref if before else None, person.ref if person else None)
                badges = [each.membership.badge if each else None for each in (before, person)]
                _refile(self._ids_by_badge, person_id, *badges)
                self._revisions.pop(person_id, None)
                self._revisions[person_id] = self._revision

    def _filed(self, ids_by_text: Mapping[str, tuple[str, ...]], text: str) -> list[Person]:
        with self._lock:
            return [self._people[person_id] for person_id in ids_by_text.get(text.casefold(), ())]


def _refile(ids_by_text: dict[str, tuple[str, ...]], person_id: str, before: str | None, after: str | None) -> None:
    if before is not None and (
        others := tuple(each for each in ids_by_text.pop(before.casefold()) if each != person_id)
    ):
        ids_by_text[before.casefold()] = others
    if after is not None:
        key = after.casefold()
        ids_by_text[key] = (*ids_by_text.get(key, ()), person_id)
