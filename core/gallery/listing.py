"""In-memory indexes of the people: by id, name, ref, badge and order of change."""

import threading
from collections.abc import Mapping
from itertools import takewhile

from core.gallery.errors import RefTakenError
from core.gallery.person import Person


class Listing:
    """A thread-safe index. Changes and look-ups, except `people`, take constant time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._people: dict[str, Person] = {}
        self._everyone: dict[str, Person] | None = None  # a copy, made when it is asked for
        self._ids_by_key: dict[str, tuple[str, ...]] = {}
        self._revision = 0
        self._revisions: dict[str, int] = {}  # the revision of each id's last change, oldest first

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
        return sorted(self._find("name", name), key=lambda person: person.enrolled_at)

    def with_ref(self, ref: str) -> Person | None:
        """The person with this ref. Letter case counts only if two refs differ in nothing else."""
        people = self._find("ref", ref)
        return people[0] if len(people) == 1 else next((person for person in people if person.ref == ref), None)

    def with_badge(self, number: str) -> list[Person]:
        """Everyone whose badge has this number. Someone who was given no badge number has their ref as one."""
        by_ref = self.with_ref(number)
        return self._find("badge", number) + ([by_ref] if by_ref and not by_ref.membership.badge else [])

    def badge_rivals(self, person: Person) -> list[Person]:
        """The others who have this person's badge number. Two refs do not count: the database keeps those unique."""
        holders = self.with_badge(person.badge_number) if person.badge_number else []
        return [each for each in holders if each.id != person.id and (each.membership.badge or person.membership.badge)]

    def check_badge(self, person: Person) -> None:
        """Raises if someone else has this person's badge number."""
        if rivals := self.badge_rivals(person):
            raise RefTakenError(f"{person.badge_number!r} is already the badge number of {rivals[0].label}.")

    def changed_since(self, revision: int) -> tuple[int, dict[str, Person | None]]:
        """The current revision, and the people changed after `revision`, oldest change first. 0 gives everyone."""
        with self._lock:
            ids = list(takewhile(lambda each: self._revisions[each] > revision, reversed(self._revisions)))
            return self._revision, {person_id: self._people.get(person_id) for person_id in reversed(ids)}

    def change(self, changes: Mapping[str, Person | None]) -> None:
        """Adds, replaces or, with None, removes people by id."""
        with self._lock:
            self._revision, self._everyone = self._revision + 1, None
            for person_id, person in changes.items():
                for key in _keys(self._people.get(person_id)):
                    if others := tuple(each for each in self._ids_by_key.pop(key) if each != person_id):
                        self._ids_by_key[key] = others
                for key in _keys(person):
                    self._ids_by_key[key] = (*self._ids_by_key.get(key, ()), person_id)
                if person is None:
                    self._people.pop(person_id, None)
                else:
                    self._people[person_id] = person
                self._revisions.pop(person_id, None)
                self._revisions[person_id] = self._revision

    def _find(self, field: str, text: str) -> list[Person]:
        with self._lock:
            return [self._people[person_id] for person_id in self._ids_by_key.get(_key(field, text), ())]


def _key(field: str, text: str) -> str:
    return f"{field} {text.casefold()}"


def _keys(person: Person | None) -> list[str]:
    """The index keys of someone's name, ref and badge number."""
    texts = {"name": person.name, "ref": person.ref, "badge": person.membership.badge} if person else {}
    return [_key(field, text) for field, text in texts.items() if text is not None]
