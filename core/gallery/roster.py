"""The people and settings in memory, kept in step with the database by its change sequence."""

import logging
import threading
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import bindparam, extract, func, null, select

from core.errors import SidelongError
from core.gallery.clock import both_clocks, seconds_since
from core.gallery.errors import DamagedError
from core.gallery.listing import Listing
from core.gallery.person import Person
from core.gallery.storage import blocks, schema
from core.gallery.storage.store import Store
from core.gallery.storage.vault import read_record
from core.runtime.memory import collector_paused
from core.settings import Settings

log = logging.getLogger(__name__)

CLOCK_SKEW_S = 60.0  # the most that the clocks of one site's machines may differ


class _Header(NamedTuple):
    """The result of one poll. If an audit id that was seen earlier is missing, an older copy has been restored."""

    gallery_id: str
    format_version: int
    sequence: int
    trusted_s: float
    audit_id: str | None
    last_altered: int | None  # the sequence of the last enrolment or change to a person
    last_erased: int | None
    site_mark: bytes | None


_NEWEST_AUDIT_ID = (
    select(schema.audit.c.id)
    .where(schema.audit.c.time_s < bindparam("until_s", callable_=lambda: time.time() + CLOCK_SKEW_S))
    .order_by(schema.audit.c.time_s.desc())
    .limit(1)
)
_POLL = select(
    *schema.header.c["gallery_id", "format_version", "sequence", "clock_trusted_s"],
    _NEWEST_AUDIT_ID.scalar_subquery(),
    *(select(func.max(table.c.sequence)).scalar_subquery() for table in (schema.people, schema.tombstones)),
    select(schema.site.c.sealed).where(schema.site.c.id == schema.SITE_MARK).scalar_subquery(),
)


class Roster(Listing):
    """A thread-safe cache of people and site records, which also serves during an outage. Values are immutable."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.damaged_ids: frozenset[str] = frozenset()
        self.site: Mapping[str, Any] = {}
        self.damaged_site: frozenset[str] = frozenset()
        self.settings = Settings()
        self.fault: str | None = None
        self.clock = store.clock
        self.comparisons = 0  # counts full re-reads: at the start, and after an outage or a restore
        self._store = store
        self._refreshing = threading.Lock()
        self._versions: dict[str, int] = {}
        self._header: _Header | None = None  # as last read
        self._is_superseded = False  # by another gallery at the same location, which has not been read yet
        self._read_up_to = -1  # the sequence of the last change to people that has been read
        self._refreshed_s = both_clocks()
        is_file = store.database.location.file is not None
        self._poll = _POLL.add_columns(null() if is_file else extract("epoch", func.clock_timestamp()))
        with collector_paused():
            self._catch_up()

    @property
    def too_old(self) -> bool:
        """Whether the database has been unreachable for over `offline_minutes`, or holds a gallery we cannot open."""
        out_of_touch = self.fault is not None or self._store.database.outage is not None
        patience_s = 0 if self._is_superseded else 60 * self.settings.offline_minutes
        return out_of_touch and seconds_since(self._refreshed_s) >= patience_s

    def refresh(self) -> bool:
        """Reads the database's changes, and returns True. On failure it keeps the cache and sets `fault`."""
        if not self._refreshing.acquire(blocking=self._store.database.outage is None):
            return False
        try:
            self._catch_up()
        except SidelongError as error:
            if self.fault != str(error):
                log.warning("%s", error)
            self.fault = str(error)
        else:
            self.fault, self._refreshed_s = None, both_clocks()
        finally:
            self._refreshing.release()
        return self.fault is None

    def _catch_up(self) -> None:
        # The header is read first: a change that lands during the later queries is then merely read twice.
        store, before = self._store, self._header
        rows = store.database.rows(self._poll)
        if len(rows) != 1:
            raise DamagedError(f"The header of the gallery at {store.database.location.label} is missing or damaged.")
        *columns, server_s = rows[0]
        header = _Header(*columns)
        if server_s is not None:
            self.clock.compare_with_server(float(server_s))
        if header == before and self.fault is None:
            return
        if header.gallery_id != store.gallery_id:  # its key may be missing, and these are not its people
            self._is_superseded = True
            self.change(dict.fromkeys(self.people))
        replaced = before is not None and not self._is_same_history(before, header)
        if replaced:
            self._versions = dict.fromkeys(self._versions, -1)
        if replaced or self.fault is not None:
            store.reopen()
        compare_all = before is None or replaced or self.fault is not None
        if compare_all or max(header.last_altered or 0, header.last_erased or 0) > self._read_up_to:
            self._read_people(-1 if compare_all else self._read_up_to, header.sequence)
        if before is None or compare_all or header.site_mark is None or header.site_mark != before.site_mark:
            self._read_site()
        self.clock.follow(header.trusted_s)
        self._header, self.comparisons, self._is_superseded = header, self.comparisons + compare_all, False

    def _is_same_history(self, before: _Header, header: _Header) -> bool:
        """Whether the gallery has only been written to since, and not replaced by another or by an older copy."""
        if header[:2] != before[:2] or header.sequence < before.sequence:
            return False
        if before.audit_id in (None, header.audit_id):
            return True
        return bool(self._store.database.rows(select(schema.audit.c.id).filter_by(id=before.audit_id)))

    def _read_people(self, since: int, sequence: int) -> None:
        """Reads the people changed after `since`, or everyone if it is -1. Writes up to `sequence` are committed."""
        database, people, tombstones = self._store.database, schema.people.c, schema.tombstones.c
        listed = database.rows(select(people.id, people.sequence).where(people.sequence > since))
        versions = dict[str, int](map(tuple, listed))
        if since < 0:
            erased, gone = [], self._versions.keys() - versions.keys()
        else:
            erased = list(database.rows(select(schema.tombstones).where(tombstones.sequence > since)))
            gone = {row.id for row in erased}
        changed = [person_id for person_id, version in versions.items() if self._versions.get(person_id) != version]
        if changed or not self._versions.keys().isdisjoint(gone):
            self._load_changed(changed, gone)
            self._versions.update(versions)
            for person_id in gone:
                self._versions.pop(person_id, None)
        # Not simply `sequence`: a copy that lacks only visits passes for the same history, and reuses their numbers.
        self._read_up_to = min(sequence, max([since, 0, *versions.values(), *(row.sequence for row in erased)]))

    def _load_changed(self, changed: list[str], gone: set[str]) -> None:
        database, people, found = self._store.database, schema.people.c, {}
        for entry in blocks.read(database, self._store.vault, blocks.RECORDS, set(changed)):
            found[entry.person_id] = Person.from_record(read_record(entry.content), self.clock)
        rest = [person_id for person_id in changed if person_id not in found]
        for person_id, sealed in database.rows_among(select(people.id, people.sealed), people.id, rest, batch=1000):
            try:
                found[person_id] = self._store.open_person(person_id, sealed)
            except DamagedError:
                log.warning("The record of %s is damaged.", person_id)
        unread = set(rest) - found.keys()
        damaged = {row.id for row in database.rows_among(select(people.id), people.id, list(unread), batch=500)}
        known = self.with_id
        altered = {person_id: person for person_id, person in found.items() if person != known(person_id)}
        self.change({**altered, **dict.fromkeys(gone | unread)})
        self.damaged_ids = (self.damaged_ids - found.keys() | damaged) - gone

    def _read_site(self) -> None:
        site, damaged = {}, set()
        for row in self._store.database.rows(select(schema.site).where(schema.site.c.id != schema.SITE_MARK)):
            try:
                site[row.id] = self._store.vault.open_record(row.sealed, (row.id,))
            except DamagedError:
                damaged.add(row.id)
        if "settings" not in damaged and site.get("settings") != self.site.get("settings"):
            self.settings = Settings.from_record(site.get("settings", {}))
        self.site, self.damaged_site = site, frozenset(damaged)
