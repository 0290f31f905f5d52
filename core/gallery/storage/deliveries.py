"""The last stage of the outbox: visits and their removals, which wait in the database for each destination.

A row is written in the same transaction as its visit, so neither is stored without the other. Erasure deletes it.
"""

import socket
from contextlib import suppress
from datetime import datetime
from typing import Any

from sqlalchemy import func, select

from core.gallery.errors import DamagedError
from core.gallery.person import new_id
from core.gallery.storage import schema
from core.gallery.storage.database import insert_if_new
from core.gallery.storage.store import Store, Writer

DESTINATION = "destination "  # the prefix of the site record that holds a destination's settings
ADOPT_AFTER_S = 600.0  # any machine may send an older event, as the one that queued it may be off
MOST_AT_ONCE = 10_000  # ten busy days
ROWS = schema.deliveries.c

Event = dict[str, Any]


def queue_visit(writer: Writer, record: dict[str, Any], *, removed: bool = False, corrected: bool = False) -> None:
    """Queues the event that tells every destination of a visit, or of its removal, which carries no guest's name.

    An event's id ends with its visit's. A removal's sorts before that of any visit, such as the `corrected` one.
    """
    kind = "visit_removed" if removed else "guest" if "guest" in record else "visit"
    event: Event = {
        "time": datetime.fromtimestamp(record["time_s"]).astimezone().isoformat(timespec="milliseconds"),
        "event": kind,
        "event_id": f"{new_id('e' if removed else 'v')}-{record['id']}" if removed or corrected else record["id"],
        "visit": record["id"],
        **{key: record[key] for key in ("kiosk", "direction", "means") if key in record},
    }
    if "guest" not in record:
        event["id"] = record["person_id"]
    elif not removed:
        event["name"] = record["guest"]
    if removed:
        writer.connection.execute(schema.deliveries.delete().where(ROWS.event_id.endswith(record["id"])))
    destinations = select(schema.site.c.id).where(schema.site.c.id.startswith(DESTINATION))
    for name in writer.connection.scalars(destinations).all():
        with suppress(DamagedError):  # with damaged settings, visits are queued until they are set again
            if writer.site_record(name) is None:
                continue
        queue_event(writer, name.removeprefix(DESTINATION), event)


def queue_event(writer: Writer, destination: str, event: Event) -> None:
    """Queues an event for one destination. The member's id has its own column, so that a merge can update it."""
    store, person_id = writer.store, event.get("id") and writer.current_id(event["id"])
    if person_id or not event.get("id"):
        row = {
            "destination": destination,
            "event_id": event["event_id"],
            "person_id": person_id,
            "sequence": writer.sequence,
            "time_s": datetime.fromisoformat(event["time"]).timestamp(),
            "queued_s": store.clock.now().timestamp(),
            "machine": _this_machine(store),
            "sealed": store.vault.seal_record(event, ("delivery", event["event_id"]), shreddable="name" in event),
        }
        insert_if_new(writer.connection, schema.deliveries, [row])


class Deliveries:
    """Reads and removes what waits for the destinations. Every method waits for the database."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def count(self, destination: str) -> int:
        """The number of events that wait for the destination, from all machines."""
        return int(self._store.database.value(select(func.count()).where(ROWS.destination == destination)))

    def due(self, destination: str) -> list[str]:
        """The ids of the events that this machine should send, oldest first."""
        abandoned = ROWS.queued_s < self._store.clock.now().timestamp() - ADOPT_AFTER_S
        ours = select(ROWS.event_id).where((ROWS.machine == _this_machine(self._store)) | abandoned)
        query = ours.filter_by(destination=destination).order_by(ROWS.sequence, ROWS.time_s, ROWS.event_id)
        return [row.event_id for row in self._store.database.rows(query.limit(MOST_AT_ONCE))]

    def read(self, destination: str, event_id: str) -> Event | None:
        """Reads a queued event. None if it is no longer queued."""
        query = select(ROWS.person_id, ROWS.sealed).filter_by(destination=destination, event_id=event_id)
        for person_id, sealed in self._store.database.rows(query):
            event: Event = self._store.vault.open_record(sealed, ("delivery", event_id))
            return event | ({"id": person_id} if person_id else {})
        return None

    def remove(self, destination: str, *, event_id: str | None = None, before_s: float | None = None) -> int:
        """Removes one event, those queued before a time, or else all. Returns the number removed."""
        where = [ROWS.destination == destination]
        where += [] if event_id is None else [ROWS.event_id == event_id]
        where += [] if before_s is None else [ROWS.queued_s < before_s]
        if not self._store.database.rows(select(ROWS.event_id).where(*where).limit(1)):
            return 0
        with self._store.writing() as writer:
            return writer.connection.execute(schema.deliveries.delete().where(*where)).rowcount


def _this_machine(store: Store) -> str:
    return schema.kiosk_digest(store.vault, socket.gethostname())
