"""Visits and audit entries, which must not be lost when the database is away."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import select

from core.errors import StorageError
from core.gallery.errors import DamagedError
from core.gallery.storage import schema
from core.gallery.storage.database import insert_if_new
from core.gallery.storage.store import Store, Writer
from core.runtime.private_files import write_private_file

log = logging.getLogger(__name__)

LOGS = {"visit": schema.visits, "audit": schema.audit}
SEND_BATCH = 200


class Outbox:
    """What cannot be stored waits on this machine, an encrypted file each, for this process or a later one."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def _folder(self) -> Path:
        return self._store.state_folder / "outbox"

    def __len__(self) -> int:
        return sum(1 for _ in self._folder.glob("*.entry"))

    def post(self, kind: str, record: dict[str, Any], *, audit: dict[str, Any] | None = None) -> dict[str, Any]:
        """Returns the entry as it was stored, or as it waits. An `audit` entry about it goes with it."""
        if self._store.database.outage is None:
            with suppress(StorageError):
                with self._store.writing() as writer:
                    stored = _with_direction(writer, record)
                    write_log_records(writer, kind, [stored])
                    write_log_records(writer, "audit", [audit] if audit else [])
                return stored
        if audit:
            self._queue("audit", audit)
        self._queue(kind, record)
        return record

    def _queue(self, kind: str, record: dict[str, Any]) -> None:
        sealed = self._store.vault.seal_record([kind, record], ("outbox",))
        write_private_file(self._folder / f"{record['time_s']:018.6f}-{record['id']}.entry", sealed)

    def send(self) -> None:
        """Stores what waits. A file goes only after that, and an entry that is sent twice is stored once."""
        paths = sorted(self._folder.glob("*.entry"))  # oldest first, as a direction may depend on the visit before
        with suppress(StorageError, OSError):  # the rest waits for the next time
            for start in range(0, len(paths), SEND_BATCH):
                batch = paths[start : start + SEND_BATCH]
                with self._store.writing() as writer:
                    for path in batch:
                        try:
                            kind, record = self._store.vault.open_record(path.read_bytes(), ("outbox",))
                        except DamagedError:
                            log.warning("The waiting entry %s is damaged and is dropped.", path.name)
                        else:
                            write_log_records(writer, kind, [_with_direction(writer, record)])
                for path in batch:
                    path.unlink(missing_ok=True)


def write_log_records(writer: Writer, kind: str, records: list[dict[str, Any]]) -> None:
    """Stores log entries. Leaves out those that are there already, and visits of people who are not."""
    if kind == "visit":
        now_ids = {each: each and writer.current_id(each) for each in {record["person_id"] for record in records}}
        records = [record | {"person_id": now_ids[record["person_id"]]} for record in records]
        records = [record for record in records if record["person_id"] or "guest" in record]
    insert_if_new(writer.connection, LOGS[kind], [writer.store.log_row(kind, record) for record in records])


def _with_direction(writer: Writer, record: dict[str, Any]) -> dict[str, Any]:
    """Settles a visit to a two-way kiosk: out if their last one, since `here_since_s`, was in; otherwise in.

    This happens in the write that stores it, so it is also right after an outage, and beside another kiosk.
    """
    if record.get("direction") != "both":
        return record
    visits, record = schema.visits.c, dict(record)
    recent = visits.time_s.between(record.pop("here_since_s"), record["time_s"])
    earlier = select(visits.id, visits.sealed).where(visits.person_id == record["person_id"], recent)
    for row in writer.connection.execute(earlier.order_by(visits.time_s.desc())).all():
        with suppress(DamagedError):
            last = writer.store.vault.open_record(row.sealed, ("visit", row.id))
            if last.get("guest", "").casefold() == record.get("guest", "").casefold():
                return record | {"direction": "in" if last.get("direction") == "out" else "out"}
    return record | {"direction": "in"}
