"""What has changed since one last looked."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from core.gallery import clock
from core.gallery.person import Person
from core.gallery.roster import Roster

NOBODY: Mapping[str, Person] = {}
NEVER = datetime.max.replace(tzinfo=UTC)


class Changes(NamedTuple):
    """People who are new or altered, and the ids of those to forget."""

    changed: list[Person]
    removed: list[str]

    def __bool__(self) -> bool:
        return bool(self.changed or self.removed)


class Feed:
    """For one follower on one thread. The first poll brings everyone.

    With `matchable_only`, people are also removed when their consent expires, and all of them when the database has
    been away for longer than the settings allow. They come back when that ends.
    """

    def __init__(self, roster: Roster, refresh: Callable[[], None], *, matchable_only: bool) -> None:
        self.people: Mapping[str, Person] = NOBODY
        self._roster, self._refresh, self._matchable_only = roster, refresh, matchable_only
        self._source = NOBODY
        self._sifted_at, self._next_expiry = NEVER, NEVER

    def poll(self) -> Changes:
        """Never fails for an outage, but may wait a few seconds on one: keep it off threads that draw or recognise."""
        self._refresh()
        source, now = self._roster.people, clock.now()
        if self._matchable_only and self._roster.too_old:
            source = NOBODY
        if source is self._source and self._sifted_at <= now < self._next_expiry:
            return Changes([], [])
        before, after = self.people, source
        if self._matchable_only:
            after = {person_id: person for person_id, person in source.items() if now < person.consent.expires_at}
            self._next_expiry = min((person.consent.expires_at for person in after.values()), default=NEVER)
        self.people, self._source, self._sifted_at = after, source, now
        changed = [person for person_id, person in after.items() if before.get(person_id) is not person]
        return Changes(changed, [person_id for person_id in before if person_id not in after])
