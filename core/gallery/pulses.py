"""What running kiosks and desks report of themselves: when they were up, their faults, and counts. It names nobody."""

from collections.abc import Iterable
from contextlib import suppress

import msgspec
from sqlalchemy import select

from core.gallery.errors import DamagedError
from core.gallery.storage import schema
from core.gallery.storage.store import Store


class Fault(msgspec.Struct):
    message: str
    since_s: float
    until_s: float | None = None  # None while it lasts


class Run(msgspec.Struct):
    """One unbroken stretch of a kiosk's or a desk's running, within one day."""

    id: str
    kiosk: str | None  # the name that it was started under; None for a desk
    since_s: float
    until_s: float  # when it last reported
    stopped: bool = False  # on purpose
    faults: list[Fault] = []
    counts: dict[str, int] = {}


class Pulses:
    """Its methods wait for the database. Runs are purged with the visits of their time."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, runs: Iterable[Run]) -> None:
        with self._store.writing() as writer:
            for run in runs:
                sealed = self._store.vault.seal_record(msgspec.to_builtins(run), ("pulse", run.id))
                writer.connection.execute(schema.pulses.delete().filter_by(id=run.id))
                writer.connection.execute(
                    schema.pulses.insert(), {"id": run.id, "time_s": run.until_s, "sealed": sealed}
                )

    def since(self, time_s: float) -> list[Run]:
        """The runs that have reported since then, by their last report, without damaged ones."""
        columns, runs = schema.pulses.c, []
        for row in self._store.database.rows(
            select(schema.pulses).where(columns.time_s >= time_s).order_by(columns.time_s)
        ):
            with suppress(DamagedError):
                runs.append(msgspec.convert(self._store.vault.open_record(row.sealed, ("pulse", row.id)), Run))
        return runs
