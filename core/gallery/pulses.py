"""What running kiosks and desks report of themselves: when they were up, their faults, and counts. It names nobody."""

from collections.abc import Iterable

import msgspec
from sqlalchemy import select

from core.gallery.storage import schema
from core.gallery.storage.store import Store


class Fault(msgspec.Struct):
    message: str
    since_s: float
    until_s: float | None = None  # None while it lasts


class Run(msgspec.Struct):
    """One uninterrupted period in which a kiosk or a desk ran, within one day."""

    id: str
    kiosk: str | None  # the name that it was started under; None for a desk
    since_s: float
    until_s: float  # when it last reported
    stopped: bool = False  # True if it was stopped on purpose
    faults: list[Fault] = []
    counts: dict[str, int] = {}


class Pulses:
    """Stores and reads runs. Each method queries the database. Runs are kept as long as visits."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, runs: Iterable[Run]) -> None:
        with self._store.writing() as writer:
            for run in runs:
                sealed = self._store.vault.seal_record(msgspec.to_builtins(run), ("pulse", run.id))
                writer.replace_row(schema.pulses, {"id": run.id, "time_s": run.until_s, "sealed": sealed})

    def since(self, time_s: float) -> list[Run]:
        """The runs that have reported since then, by their last report, without damaged ones."""
        query = select(schema.pulses).where(schema.pulses.c.time_s >= time_s).order_by(schema.pulses.c.time_s)
        records = self._store.vault.open_records("pulse", self._store.database.rows(query))
        return [msgspec.convert(record, Run) for record in records]
