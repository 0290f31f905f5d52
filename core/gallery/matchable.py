"""Tracks whose face may be matched. This is where expired consent removes someone from every index."""

from datetime import UTC, datetime
from typing import NamedTuple

from core.gallery.person import Person
from core.gallery.roster import Roster

NEVER = datetime.max.replace(tzinfo=UTC)


class Changes(NamedTuple):
    """People who are new or altered, and the ids of those to forget."""

    changed: list[Person]
    removed: list[str]


class Matchable:
    """The people with a face and a consent that holds, for one thread to follow.

    Everyone is removed when the database has been away for longer than the settings allow, until it is back.
    """

    def __init__(self, roster: Roster) -> None:
        self.people: dict[str, Person] = {}
        self._roster, self._revision = roster, 0
        self._updated_at, self._next_expiry = NEVER, NEVER

    def update(self) -> Changes:
        """Returns the changes since the last call, including expiries. The first call returns everyone."""
        now, changes = self._roster.clock.now(), Changes([], [])
        if self._roster.too_old:
            changes.removed.extend(self.people)
            self.people.clear()
            self._revision = 0
            return changes
        if not self._updated_at <= now < self._next_expiry:
            self._revision, self._next_expiry = 0, NEVER  # looks at everyone again
        self._revision, changed = self._roster.changed_since(self._revision)
        self._updated_at = now
        for person_id, person in changed.items():
            if person and person.has_face and person.consent and now < person.consent.expires_at:
                self._next_expiry = min(self._next_expiry, person.consent.expires_at)
                if self.people.get(person_id) is not person:
                    self.people[person_id] = person
                    changes.changed.append(person)
            elif self.people.pop(person_id, None):
                changes.removed.append(person_id)
        return changes
