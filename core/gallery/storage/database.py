"""Transactions and queries, the same on SQLite and PostgreSQL, and what happens while a server is away."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from sqlalchemy import Column, Connection, Row, Select, Table, inspect
from sqlalchemy.exc import DBAPIError

from core.errors import SidelongError, StorageError
from core.gallery.errors import DamagedError, OfflineError
from core.gallery.storage import sqlite
from core.gallery.storage.location import Location

RECONNECT_PAUSE_S = 0.5  # a kiosk is soon back, and a server that is starting is not flooded


class Database:
    """Runs the gallery's SQL, from any thread. Every failure comes out as a `StorageError` that holds no password."""

    def __init__(self, location: Location, *, durable: bool = True) -> None:
        self.location = location
        self.outage: str | None = None  # why the server is out of reach, while it is
        self.upgrade_fault: str | None = None  # why the tables are still those of an earlier format
        self._failed_s = 0.0
        self._reconnecting = threading.Lock()
        if location.file is not None:
            self._engine = sqlite.file_engine(location.file, durable=durable)
            return
        try:
            from core.gallery.storage import postgresql
        except ImportError:
            raise SidelongError("A shared gallery needs psycopg. Install Sidelong with its postgresql extra.") from None
        self._server, self._engine = postgresql, postgresql.server_engine(location.url)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[Connection]:
        """A transaction. Keep it short: a write holds up every other writer, and on SQLite so does a read."""
        is_committing = False
        with self._one_retry_at_a_time():
            try:
                with self._engine.begin() as connection:
                    self.outage = None
                    if writing and self.location.file is None:
                        connection.exec_driver_sql(self._server.WRITE_LIMITS)
                    yield connection
                    is_committing = writing
            except DBAPIError as error:
                explained = self._as_storage_error(error)
                if is_committing and isinstance(explained, OfflineError):
                    raise OfflineError(
                        f"{explained} The change may have been saved: look before you repeat it."
                    ) from None
                is_for_want_of_upgrade = self.upgrade_fault and not writing and type(explained) is StorageError
                raise StorageError(self.upgrade_fault) if is_for_want_of_upgrade else explained from None

    def table_names(self) -> list[str]:
        if self.location.file is not None and not self.location.file.exists():
            return []
        with self.transaction() as connection:
            return inspect(connection).get_table_names()

    def rows(self, query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        with self.transaction() as connection:
            return connection.execute(query).all()

    def value(self, query: Select[*tuple[Any, ...]]) -> Any:
        """The first column of the first row, or None if there is no row."""
        with self.transaction() as connection:
            return connection.scalar(query)

    def rows_among(
        self, query: Select[*tuple[Any, ...]], column: Column[Any], ids: Sequence[str | int], *, batch: int
    ) -> Iterator[Row[*tuple[Any, ...]]]:
        """The rows with these ids, read in batches, without those on a damaged page of the file."""
        for start in range(0, len(ids), batch):
            some = ids[start : start + batch]
            try:
                yield from self.rows(query.where(column.in_(some)).execution_options(binary=True))
            except DamagedError:
                if len(some) > 1:
                    yield from self.rows_among(query, column, some, batch=1)

    @contextmanager
    def creating(self) -> Iterator[Connection]:
        """A transaction for creating the tables. On a server, it holds a lock against other creators."""
        if self.location.file is not None:
            with sqlite.new_file(self.location.file) as connection:
                yield connection
        else:
            with self.transaction(writing=True) as connection:
                connection.exec_driver_sql(self._server.CREATION_LOCK)
                yield connection

    def leave_write_ahead_log(self) -> None:
        """Switches a file of release 0.1.0 to the rollback journal, unless another program has it open."""
        if self.location.file is not None:
            with suppress(StorageError), self.transaction() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout = 0")
                connection.exec_driver_sql("PRAGMA journal_mode = DELETE")

    @contextmanager
    def _one_retry_at_a_time(self) -> Iterator[None]:
        """During an outage, lets one thread at a time try the server. The others get `OfflineError` at once."""
        outage = self.outage
        if outage is None:
            yield
            return
        too_soon = time.monotonic() < self._failed_s + RECONNECT_PAUSE_S
        if too_soon or not self._reconnecting.acquire(blocking=False):
            raise OfflineError(outage)
        try:
            yield
        finally:
            self._reconnecting.release()

    def _as_storage_error(self, error: DBAPIError) -> StorageError:
        if self.location.file is not None:
            return sqlite.explained(error.orig, self.location.file)
        label, message = self.location.label, self.location.without_password(str(error.orig))
        cause = message.partition("\n")[0].rstrip(".")
        if not error.connection_invalidated and error.statement is not None:
            return StorageError(f"The gallery at {label} could not be read or written: {cause}.")
        hint = self._server.CERTIFICATE_HINT if "certificate" in message else ""
        self._failed_s = time.monotonic()
        self.outage = outage = f"The gallery's server at {label} cannot be reached: {cause}.{hint}"
        return OfflineError(outage)


def insert_if_new(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        insert = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)  # only the one in use
        connection.execute(insert.on_conflict_do_nothing(), rows)
