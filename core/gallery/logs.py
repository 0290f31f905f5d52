"""The visit log and the audit log. Both know enrolled people by id alone."""

import heapq
import socket
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Text, bindparam, case, cast, func, select, tuple_

from core.errors import SidelongError
from core.frame import Array
from core.gallery import clock
from core.gallery.person import Person, checked_name, new_id, searchable, tidied
from core.gallery.roster import Roster
from core.gallery.search import folded, matches, words_of
from core.gallery.storage import schema
from core.gallery.storage.outbox import LOGS, Outbox, with_direction
from core.gallery.storage.store import Store, Writer, audit_record

PAGE_ROWS = 2500  # one query fills a list in the window
SHORTEST_ID_PART = 8  # among 10,000 ids, this many digits almost never occur twice
FEW_PEOPLE = 100  # up to this many, finding visits by person is quicker than scanning by time
VISITS = schema.visits.c


class Direction(StrEnum):
    """Which way someone went. `BOTH` is the role of a two-way kiosk, and is settled when a visit is stored."""

    IN = "in"
    OUT = "out"
    BOTH = "both"


class Means(StrEnum):
    """How the visitor was identified."""

    FACE = "face"
    BADGE = "badge"
    NUMBER = "number"
    GUEST = "guest"
    HAND = "hand"

    @property
    def words(self) -> str:
        return "as a guest" if self is Means.GUEST else f"by {self}"


class Visit(NamedTuple):
    """One check-in or check-out. Its direction is `BOTH` only while it waits for the database."""

    id: str
    at: datetime
    who: Person | str  # a str is a guest's name
    kiosk: str
    direction: Direction
    means: Means
    guessed: bool = False  # a two-way kiosk guessed the direction

    @property
    def person(self) -> Person | None:
        return self.who if isinstance(self.who, Person) else None

    @property
    def name(self) -> str:
        return self.who.name if isinstance(self.who, Person) else self.who

    @property
    def by_hand(self) -> bool:
        return self.means is Means.HAND


class VisitColumns(NamedTuple):
    """Many visits, in no order, as columns of one length."""

    whose: Sequence[str]
    time_s: Array
    is_in: Array
    is_guess: Array  # a check-out that a two-way kiosk guessed, and the visitor did not confirm


class AuditEntry(NamedTuple):
    at: datetime
    action: str
    person_id: str | None
    detail: str
    operator: str

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(clock.moment(record["time_s"]), *(record[name] for name in cls._fields[1:]))


def kiosk_name() -> str:
    """This machine's name, which marks its visits unless its kiosk has a name of its own."""
    return socket.gethostname()


class VisitLog:
    """Writes and searches visits. Person, time and direction are unencrypted columns, so reports are quick."""

    def __init__(self, store: Store, roster: Roster, outbox: Outbox) -> None:
        self._store, self._roster, self._outbox = store, roster, outbox
        self._guest_names: dict[str, str] = {}  # folded, by visit, from the last search

    def record(
        self,
        who: Person | str,
        *,
        direction: Direction = Direction.IN,
        means: Means = Means.FACE,
        kiosk: str | None = None,
        at: datetime | None = None,
        replaces: Visit | None = None,
        only_if: Literal["leaving", "first"] | None = None,
    ) -> Visit:
        """Logs a visit of a person, or of a guest by name. It is queued on this machine if the database is away.

        A visit by hand is audited. A visit that `replaces` another gets that one's time.
        `only_if` is for a two-way kiosk that cannot read the log: the visit is dropped later unless that holds.
        """
        self._store.clock.require_right()
        at = replaces.at if replaces else at or clock.now()
        record = self._new_record(who, at.timestamp(), direction, means, kiosk)
        record |= {"replaces": replaces.id} if replaces else {}
        record |= {"only_if": only_if} if only_if else {}
        audit = audit_record("add visit", *audit_fields(_visit(record, who))) if means is Means.HAND else None
        return _visit(self._outbox.post("visit", record, audit=audit), who)

    def is_leaving(self, person: Person, kiosk: str) -> bool:
        """Whether a two-way kiosk would check this person out now."""
        record = self._new_record(person, time.time(), Direction.BOTH, Means.FACE, kiosk) | {"only_if": "leaving"}
        with self._store.database.transaction() as connection:
            return with_direction(connection, self._store, record) is not None

    def confirm(self, visit: Visit) -> Visit:
        """Notes that a guessed direction was right."""
        for record in log_records(self._store, "visit", VISITS.id == visit.id) if visit.guessed else ():
            record.pop("guessed", None)
            record.pop("inferred", None)
            with self._store.writing() as writer:
                unmoved = schema.visits.update().filter_by(id=visit.id, person_id=record["person_id"])
                writer.connection.execute(unmoved, self._store.log_row("visit", record))
        return visit._replace(guessed=False)

    def find(self, visit_id: str) -> Visit:
        for visit in self._visits(log_records(self._store, "visit", VISITS.id == visit_id)):
            return visit
        raise SidelongError(f"No visit has the id {visit_id!r}.")

    def search(
        self,
        *,
        since: datetime | None = None,
        until: datetime | None = None,
        person: Person | None = None,
        text: str = "",
        group: str = "",
    ) -> Iterator[Visit]:
        """Visits, newest first, read as they are asked for. `text` finds people, guests and kiosks."""
        self._roster.refresh()
        where = [VISITS.time_s >= since.timestamp()] if since else []
        where += [VISITS.time_s < until.timestamp()] if until else []
        where += [VISITS.person_id == person.id] if person else []
        where += [_among(self.people_matching("", group))] if group else []
        if not (words := words_of(text)):
            return self._visits(log_records(self._store, "visit", *where))
        people = self.people_matching(text)
        kiosks = [VISITS.kiosk_digest == digest for digest, name in self._kiosks() if matches(words, folded(name))]
        guests = [visit_id for visit_id, name in self._read_guest_names(where).items() if matches(words, name)]
        ways = [*kiosks, *([_among(people)] if people else []), *([_one_of(VISITS.id, guests)] if guests else [])]
        found = [log_records(self._store, "visit", *where, each) for each in ways]
        merged = heapq.merge(*found, key=itemgetter("time_s", "id"), reverse=True)
        return self._visits(next(same) for _, same in groupby(merged, itemgetter("id")))

    def read(self, *, limit: int | None = None, **filters: Any) -> list[Visit]:
        """The first `limit` visits that `search` finds with these filters."""
        return list(islice(self.search(**filters), limit))

    def people_matching(self, text: str, group: str = "") -> dict[str, Person]:
        """Finds people, by id, with every word of `text` in their name, ref or groups, or with it in their id.

        `group` is a whole group's name in any letter case. One that nobody is in is refused, as it may be mistyped.
        """
        words, people = words_of(text), list(self._roster.people.values())
        if group:
            wanted = tidied(group).casefold()
            if not (people := [each for each in people if wanted in map(str.casefold, each.membership.groups)]):
                raise SidelongError(f"Nobody is in a group called {group!r}.")
        return {
            person.id: person
            for person in people
            if not words or matches(words, searchable(person)) or _in_id(text, person.id)
        }

    def columns(self, since_s: float, until_s: float, person_ids: Collection[str] | None = None) -> VisitColumns:
        """The visits of a period, without guests, for a report. No seal is opened.

        The database joins each column into one text. Fetching rows would cost several times as much, and would
        contend with the feed for the interpreter at every row.
        """
        whose = VISITS.person_id.is_not(None) if person_ids is None else _among(person_ids)
        time_us, way = (
            cast(VISITS.time_s * 1e6, BigInteger),
            case({"in": "i", schema.GUESSED_OUT: "g"}, value=VISITS.direction, else_="o"),
        )
        query = select(*(func.aggregate_strings(each, " ") for each in (VISITS.person_id, cast(time_us, Text), way)))
        (texts,) = self._store.database.rows(query.where(whose, VISITS.time_s.between(since_s, until_s)))
        ids, times_us, ways = (text or "" for text in texts)
        time_s = np.fromstring(times_us, np.int64, sep=" ") / 1e6
        letters = np.frombuffer(ways[::2].encode(), "S1")
        return VisitColumns(ids.split(), time_s, letters == b"i", letters == b"g")

    def count_typed(self, since_s: float, *, at_least: int) -> dict[str, tuple[int, int]]:
        """For each person who typed their number `at_least` times: that count, and all their kiosk visits."""
        typed = func.count(case((VISITS.means == Means.NUMBER.value, 1)))
        at_a_kiosk = VISITS.time_s >= since_s, VISITS.means != Means.HAND.value, VISITS.means != Means.GUEST.value
        person_id = (VISITS.person_id + "").label("whose")  # or SQLite would go through the whole log by person
        query = select(person_id, typed, func.count()).where(*at_a_kiosk).group_by(person_id).having(typed >= at_least)
        return {row[0]: (row[1], row[2]) for row in self._store.database.rows(query)}

    def last_time_s(self, *, before_s: float) -> float | None:
        newest = select(func.max(VISITS.time_s)).where(VISITS.time_s < before_s)
        last_s: float | None = self._store.database.value(newest)
        return last_s

    def of_guests(self, since_s: float, until_s: float) -> list[Visit]:
        """The guests' visits of a period, oldest first."""
        where = VISITS.person_id.is_(None), VISITS.time_s.between(since_s, until_s)
        return list(self._visits(log_records(self._store, "visit", *where)))[::-1]

    def _new_record(
        self, who: Person | str, time_s: float, direction: Direction, means: Means, kiosk: str | None
    ) -> dict[str, Any]:
        whose = {"person_id": who.id} if isinstance(who, Person) else {"person_id": None, "guest": checked_name(who)}
        how: dict[str, Any] = {"kiosk": kiosk or kiosk_name(), "direction": direction.value, "means": means.value}
        if direction is Direction.BOTH:
            settings = self._roster.settings
            how |= {"here_since_s": time_s - settings.longest_stay_s, "repeat_s": settings.visit_gap_s}
        return {"id": new_id("v"), "time_s": time_s, **whose, **how}

    def _visits(self, records: Iterable[dict[str, Any]]) -> Iterator[Visit]:
        with_id = self._roster.with_id
        whose = ((record, record.get("guest") or with_id(record["person_id"])) for record in records)
        return (_visit(record, who) for record, who in whose if who)

    def _read_guest_names(self, where: Sequence[ColumnElement[bool]]) -> dict[str, str]:
        """The guests' folded names, by visit. Cached, as each needs a seal opened and a search runs on every letter."""
        where = [*where, VISITS.person_id.is_(None)]
        listed = self._store.database.value(select(func.aggregate_strings(VISITS.id, " ")).where(*where))
        ids, known = (listed or "").split(), self._guest_names
        names = {visit_id: known[visit_id] for visit_id in ids if visit_id in known}
        for record in log_records(self._store, "visit", *where) if len(names) < len(ids) else ():
            names[record["id"]] = folded(record["guest"])
            if len(names) == len(ids):  # the unread are mostly the newest
                break
        self._guest_names = names
        return names

    def _kiosks(self) -> Iterator[tuple[str, str]]:
        """Yields the digest and name of each kiosk in the log, with one index look-up each."""
        following, digest = select(func.min(VISITS.kiosk_digest)), ""
        while digest := self._store.database.value(following.where(VISITS.kiosk_digest > digest)):
            for record in islice(log_records(self._store, "visit", VISITS.kiosk_digest == digest), 1):
                yield digest, record["kiosk"]


def move_visits(writer: Writer, from_id: str, to_id: str) -> int:
    """Gives one person's visits to another, as when two records are merged. Damaged ones stay behind."""
    store, theirs = writer.store, select(VISITS.id, VISITS.sealed).where(VISITS.person_id == from_id)
    moved = [
        {"visit_id": record["id"], "sealed": store.log_row("visit", record | {"person_id": to_id})["sealed"]}
        for record in store.vault.open_records("visit", writer.connection.execute(theirs))
    ]
    if moved:
        change = schema.visits.update().where(VISITS.id == bindparam("visit_id")).values(person_id=to_id)
        writer.connection.execute(change, moved)
    writer.connection.execute(schema.deliveries.update().filter_by(person_id=from_id).values(person_id=to_id))
    return len(moved)


def logged_among(store: Store, visit_ids: Collection[str]) -> set[str]:
    """Those of the ids that are in the visit log."""
    rows = store.database.rows(select(VISITS.id).where(_one_of(VISITS.id, visit_ids))) if visit_ids else []
    return {row.id for row in rows}


def log_records(store: Store, kind: str, *conditions: ColumnElement[bool]) -> Iterator[dict[str, Any]]:
    """Yields a log's entries, newest first, reading a page at a time and skipping damaged ones."""
    log = LOGS[kind].c
    first = select(log.time_s, log.id, log.sealed).where(*conditions).order_by(log.time_s.desc(), log.id.desc())
    page = first
    while rows := store.database.rows(page.limit(PAGE_ROWS)):
        yield from store.vault.open_records(kind, rows)
        page = first.where(tuple_(log.time_s, log.id) < (rows[-1].time_s, rows[-1].id))


def audit_fields(visit: Visit) -> tuple[str | None, str]:
    """The person's id and the detail for an audit entry. A guest's name is in neither."""
    when = visit.at.astimezone().isoformat(timespec="seconds")
    return visit.person.id if visit.person else None, f"{visit.direction} at {when}, {visit.id}"


def _in_id(text: str, person_id: str) -> bool:
    """Whether the text is a long part of the id. A short ref such as 1040 would match random ids."""
    part = text.strip().casefold()
    return len(part) >= SHORTEST_ID_PART and part in person_id


def _among(person_ids: Collection[str]) -> ColumnElement[bool]:
    """A condition for these people's visits. For many, scanning by time beats sorting all of theirs.

    SQLite does not see that, so the column is then wrapped in an expression, for which it has no index.
    """
    return _one_of(VISITS.person_id if len(person_ids) <= FEW_PEOPLE else VISITS.person_id + "", person_ids)


def _one_of(column: ColumnElement[str], ids: Collection[str]) -> ColumnElement[bool]:
    """An IN condition with the ids written into the statement, as there may be too many for parameters."""
    return column.in_(bindparam(None, list(ids), expanding=True, literal_execute=True))


def _visit(record: dict[str, Any], who: Person | str) -> Visit:
    """Reads a visit's record. One of format 1 is a check-in, by face or by hand."""
    direction = Direction(record.get("direction", "in"))
    means = Means(record.get("means", "hand" if record.get("by_hand") else "face"))
    at = clock.moment(record["time_s"])
    return Visit(record["id"], at, record.get("guest", who), record["kiosk"], direction, means, "guessed" in record)
