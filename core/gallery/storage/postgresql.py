"""A gallery on a PostgreSQL server. Nothing here outlasts a transaction, so a pooler such as PgBouncer may be between.

Import it only for such a gallery: psycopg is an extra.
"""

import time
from collections.abc import Generator
from typing import Any

import psycopg
from sqlalchemy import URL, Engine, create_engine, event

SILENCE_S = 20.0  # longer than a writer may wait for its turn, below
# So that a kiosk that dies in the middle of a write does not hold up the others.
WRITE_LIMITS = "SET LOCAL lock_timeout = '18s'; SET LOCAL idle_in_transaction_session_timeout = '15s'"
CREATION_LOCK = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'sidelong')})"
# libpq's own defaults wait for minutes on a pulled cable. The address may set other values.
TIMEOUTS = {
    "connect_timeout": "3",
    "tcp_user_timeout": "5000",
    "keepalives_idle": "2",
    "keepalives_interval": "1",
    "keepalives_count": "3",
}
CERTIFICATE_HINT = (
    " Put the certificate of the server's authority in ~/.postgresql/root.crt, or name it with sslrootcert=FILE in the "
    "address."
)


class _BoundedConnection(psycopg.Connection[Any]):
    """Gives up on a server that hangs with its network up, which trips none of libpq's timeouts."""

    def wait(self, gen: Generator[Any, Any, Any], *args: Any, **kwargs: Any) -> Any:
        return super().wait(self._bounded(gen), *args, **kwargs)

    def _bounded(self, exchange: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """Wraps a psycopg exchange, which is resumed ten times a second, and fails it after `SILENCE_S` of silence."""
        heard_s = time.monotonic()
        try:
            awaited = next(exchange)
            while time.monotonic() - heard_s < SILENCE_S:
                if ready := (yield awaited):
                    heard_s = time.monotonic()
                awaited = exchange.send(ready)
        except StopIteration as end:
            return end.value
        self.pgconn.finish()
        raise psycopg.OperationalError(f"it has not answered for {SILENCE_S:g} s")


def server_engine(url: URL) -> Engine:
    def connect() -> _BoundedConnection:
        _, options = engine.dialect.create_connect_args(engine.url)
        return _BoundedConnection.connect(**options, prepare_threshold=None)

    engine = create_engine(
        url.set(query=TIMEOUTS | dict(url.query) | {"client_encoding": "utf8"}),
        creator=connect,
        isolation_level="READ COMMITTED",  # a writer that waited for its turn must see what the one before it wrote
        pool_size=2,
        max_overflow=-1,
        pool_pre_ping=True,
        hide_parameters=True,
    )
    event.listen(engine, "before_cursor_execute", _choose_format)
    return engine


def _choose_format(_connection: object, cursor: Any, _sql: str, _values: object, context: Any, _many: bool) -> None:
    """Uses the binary protocol for queries that ask for it. As text, a sealed column takes twice the bytes."""
    if context is not None and context.execution_options.get("binary"):
        cursor.format = psycopg.pq.Format.BINARY
