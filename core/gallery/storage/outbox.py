"""The durable queue through which every visit and audit entry reaches the log and then the destinations."""

import logging
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from core.errors import SidelongError, StorageError
from core.gallery.errors import DamagedError
from core.gallery.storage import schema
from core.gallery.storage.database import insert_if_new
from core.gallery.storage.deliveries import queue_event, queue_visit
from core.gallery.storage.directions import HISTORY_S, REPEAT_S, Passage, next_passage
from core.gallery.storage.store import Store, Writer
from core.runtime.private_files import write_private_file

log = logging.getLogger(__name__)

LOGS = {"visit": schema.visits, "audit": schema.audit}
SEND_BATCH = 200
VISITS = schema.visits.c

Record = dict[str, Any]


class Outbox:
    """Stores log entries. During an outage, each waits in an encrypted local file, which survives a restart."""

    def __init__(self, store: Store) -> None:
        self._store, self._queued_s, self._unreadable = store, 0.0, 0

    def post(self, kind: str, record: Record, *, audit: Record | None = None) -> Record:
        """Stores or queues an entry, with an optional `audit` entry about it. Returns it as stored or queued."""
        if self._store.database.outage is None:
            self.send()  # first, as a direction may depend on the visit before
            with suppress(StorageError):
                with self._store.writing() as writer:
                    stored = _store(writer, kind, record)
                    write_log_records(writer, "audit", [audit] if audit else [])
                return stored
        if audit:
            self._queue("audit", audit)
        self._queue(kind, record)
        return record

    def send(self) -> None:
        """Stores the queued entries, and then deletes their files. An entry that is sent twice is stored once."""
        paths = self._files()
        with suppress(StorageError, OSError):  # the rest waits for the next time
            for start in range(0, len(paths), SEND_BATCH):
                batch, late = paths[start : start + SEND_BATCH], list[Record]()
                with self._store.writing() as writer:
                    for path in batch:
                        try:
                            late = _store_file(writer, path, late)
                        except DamagedError:
                            log.warning("The waiting entry %s is damaged and is dropped.", path.name)
                    _settle_later_visits(writer, late)
                for path in batch:
                    path.unlink(missing_ok=True)

    def left_by(self, former_ids: Iterable[str]) -> list[Path]:
        """The files that wait on this machine for these earlier galleries, or for one that it saw replaced."""
        store = self._store
        folders = map(store.state_folder.with_name, {*former_ids, *store.former_vaults} - {store.gallery_id})
        return sorted((path for each in folders for path in each.glob("outbox/*.entry")), key=lambda path: path.name)

    def take_over(self, paths: Iterable[Path], *, kept_since_s: float) -> None:
        """Queues a copy of each file, once. The original stays until retention ends, as its gallery may come back."""
        store, folder, unreadable = self._store, self._store.state_folder, 0
        for path in paths:
            mark = folder / "taken-over" / path.stem
            with suppress(OSError):
                if path.stat().st_mtime < kept_since_s:
                    path.unlink()
                    mark.unlink()
            if mark.exists() or not path.exists():
                continue
            try:
                kind, record = store.former_vault(path.parent.parent.name).open_record(path.read_bytes(), ("outbox",))
            except (SidelongError, OSError):
                unreadable += 1
                continue
            if not record["person_id"] or self._has_known(record["person_id"]):  # else a later import may bring them
                write_private_file(folder / "outbox" / path.name, store.vault.seal_record([kind, record], ("outbox",)))
                write_private_file(mark, b"")
        if unreadable > self._unreadable:
            log.warning("Waiting entries of an earlier gallery are damaged, or its key is lost: %d.", unreadable)
        self._unreadable = unreadable

    def _has_known(self, person_id: str) -> bool:
        """Whether the gallery has this person, or has erased or merged them."""
        columns = schema.people.c.id, schema.decisions.c.person_id
        return any(self._store.database.rows(select(each).where(each == person_id)) for each in columns)

    def _queue(self, kind: str, record: Record) -> None:
        sealed = self._store.vault.seal_record([kind, record], ("outbox",))
        self._queued_s = queued_s = max(time.time(), self._queued_s + 0.001)  # in order, even if the clock is set back
        write_private_file(self._store.state_folder / "outbox" / f"{queued_s:018.6f}-{record['id']}.entry", sealed)

    def _files(self) -> list[Path]:
        """The queued files, oldest first, including those that format 2 left in `backlogs` for a destination."""
        folder = self._store.state_folder
        return [*sorted(folder.glob("outbox/*.entry")), *sorted(folder.glob("backlogs/*/*.entry"))]


def write_log_records(writer: Writer, kind: str, records: list[Record]) -> None:
    """Stores log entries. Leaves out those that are there already, and visits of people who have been erased."""
    if kind == "visit":
        now_ids = {each: each and writer.current_id(each) for each in {record["person_id"] for record in records}}
        records = [record | {"person_id": now_ids[record["person_id"]]} for record in records]
        records = [record for record in records if record["person_id"] or "guest" in record]
    insert_if_new(writer.connection, LOGS[kind], [writer.store.log_row(kind, record) for record in records])


def remove_visit(writer: Writer, visit_id: str) -> bool:
    """Deletes a visit, and queues a `visit_removed` event. Returns False if there was no such visit."""
    if (sealed := writer.connection.scalar(select(VISITS.sealed).filter_by(id=visit_id))) is None:
        return False
    writer.connection.execute(schema.visits.delete().filter_by(id=visit_id))
    with suppress(DamagedError):
        queue_visit(writer, writer.store.vault.open_record(sealed, ("visit", visit_id)), removed=True)
    return True


def with_direction(connection: Connection, store: Store, record: Record) -> Record | None:
    """Settles which way a visit to a two-way kiosk goes, from the visits that are stored before it.

    None if it was to be logged `only_if` they are "leaving", or it is their "first" in a while, and that is not so.
    """
    if record.get("direction") != "both":
        return record
    record, time_s = dict(record), record["time_s"]
    stay_s, repeat_s = record["inferred"] = time_s - record.pop("here_since_s"), record.pop("repeat_s", 0)
    since_s = time_s - (stay_s if "guest" in record else HISTORY_S)
    recent = VISITS.time_s.between(since_s, time_s) & (VISITS.id != record["id"])
    theirs = _of_same_visitor(connection, store, record, recent)
    earlier = [Passage(visit["time_s"], visit.get("direction") != "out", "guessed" in visit) for visit in theirs]
    passage = next_passage(earlier, time_s, longest_stay_s=stay_s, repeat_s=repeat_s)
    is_elsewhere = theirs and theirs[-1]["kiosk"] != record["kiosk"] and theirs[-1].get("means") != "hand"
    if is_elsewhere and repeat_s < time_s - earlier[-1].time_s <= REPEAT_S:
        # From a gate to a door. After a check-out they may instead be back from a short break, so they are asked.
        passage = Passage(time_s, earlier[-1].is_in, is_guess=not earlier[-1].is_in)
    holds = {None: True, "leaving": not passage.is_in, "first": not earlier or time_s - earlier[-1].time_s > stay_s}
    if not holds[record.get("only_if")]:
        return None
    return record | {"direction": "in" if passage.is_in else "out"} | ({"guessed": True} if passage.is_guess else {})


def _of_same_visitor(connection: Connection, store: Store, record: Record, when: ColumnElement[bool]) -> list[Record]:
    """The stored visits of this visit's person or guest, oldest first."""
    query = select(VISITS.id, VISITS.sealed).where(VISITS.person_id == record["person_id"], when)
    visits = store.vault.open_records("visit", connection.execute(query.order_by(VISITS.time_s)))
    return [visit for visit in visits if visit.get("guest", "").casefold() == record.get("guest", "").casefold()]


def _settle_later_visits(writer: Writer, late: Sequence[Record]) -> None:
    """Infers directions again after visits that came late from another kiosk's queue, and corrects those that change.

    A corrected visit keeps its id, so that a backup from before cannot double it.
    """
    firsts = {(visit["person_id"], visit.get("guest", "").casefold()): visit for visit in reversed(late)}
    for first in firsts.values():
        for visit in _of_same_visitor(writer.connection, writer.store, first, VISITS.time_s > first["time_s"]):
            if "inferred" not in visit:
                continue
            stay_s, repeat_s = visit["inferred"]
            unsettled = {key: value for key, value in visit.items() if key not in ("guessed", "only_if")}
            unsettled |= {"direction": "both", "here_since_s": visit["time_s"] - stay_s, "repeat_s": repeat_s}
            settled = with_direction(writer.connection, writer.store, unsettled)
            if settled is None or settled["direction"] == visit["direction"]:
                continue
            if visit.get("only_if") == "first":  # they were in already, and only stood in view of a kiosk that started
                remove_visit(writer, visit["id"])
            elif visit.get("only_if") is None:  # someone who was refused is never checked in
                remove_visit(writer, visit["id"])
                write_log_records(writer, "visit", [settled])
                queue_visit(writer, settled, corrected=True)


def _store_file(writer: Writer, path: Path, late: list[Record]) -> list[Record]:
    """Stores a queued file. Takes and returns the `late` visits, after which directions have yet to be settled."""
    vault = writer.store.vault
    if path.parent.name != "outbox":
        queue_event(writer, path.parent.name, vault.open_record(path.read_bytes(), ("backlog", path.name)))
        return late
    kind, record = vault.open_record(path.read_bytes(), ("outbox",))
    if record.get("only_if"):  # it is dropped for good if the directions before it say so
        _settle_later_visits(writer, late)
        late = []
    stored = _store(writer, kind, record)
    return [*late, stored] if kind == "visit" else late


def _store(writer: Writer, kind: str, record: Record) -> Record:
    """Stores one entry. A visit's direction is inferred in this write, so it is right after an outage too."""
    if kind == "visit":
        person_id = record["person_id"] and (writer.current_id(record["person_id"]) or record["person_id"])
        record = record | {"person_id": person_id}
        if replaced := record.pop("replaces", None):
            remove_visit(writer, replaced)
        if writer.decision(record["id"], "record"):  # it was stored once, and then removed
            return record
        if writer.connection.scalar(select(VISITS.id).filter_by(id=record["id"])) is None:
            if (settled := with_direction(writer.connection, writer.store, record)) is None:
                return record
            queue_visit(writer, record := settled)
    write_log_records(writer, kind, [record])
    return record
