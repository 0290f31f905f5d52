"""A gallery in one SQLite file.

It uses the rollback journal and opens the file anew for each transaction. So between transactions the file is the whole
gallery: no old face lingers in a write-ahead log, and a file that is put in its place is simply the one that is read
next. It also keeps clear of the write-ahead log's reset bug, by which SQLite up to 3.51.2 can lose a commit.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine

from core.errors import StorageError
from core.gallery.errors import DamagedError
from core.runtime.private_files import file_errors, sqlite_uri, write_private_file

LOCK_WAIT_S = 30  # several times the longest write, which stores a few hundred people
SMALLEST_DATABASE_BYTES = 512  # one page; SQLite would take a file of 0 or 1 bytes for a new database
PRAGMAS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",
    "cache_spill = OFF",  # or a large write would shut out readers long before it commits
    "fullfsync = ON",  # on macOS a plain fsync leaves the data in the drive's cache
)


def file_engine(file: Path, *, durable: bool) -> Engine:
    """An engine for an existing file. Unless `durable`, a commit does not wait for the disk."""

    def connect() -> sqlite3.Connection:
        with file_errors("open the gallery", file):
            size_bytes = file.stat().st_size
        if size_bytes < SMALLEST_DATABASE_BYTES:
            raise StorageError(
                f"{file} is empty or cut short, or is not a Sidelong gallery. Put a copy back, or move it aside and "
                "import a backup. Nothing was changed."
            )
        uri = sqlite_uri(file, "mode=rw")
        connection = sqlite3.connect(uri, timeout=LOCK_WAIT_S, isolation_level="IMMEDIATE", uri=True)
        try:
            for pragma in (*PRAGMAS, f"synchronous = {'EXTRA' if durable else 'OFF'}"):
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    return create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)


@contextmanager
def new_file(file: Path) -> Iterator[Connection]:
    """Builds a database in memory and then writes it atomically, so that no half-made gallery can exist."""
    with closing(sqlite3.connect(":memory:")) as memory:
        with create_engine("sqlite://", creator=lambda: memory).begin() as connection:
            connection.exec_driver_sql("PRAGMA page_size = 4096")  # which the vault's padding counts on
            yield connection
        with file_errors("make the gallery", file):
            for suffix in ("-journal", "-wal", "-shm"):  # left by a gallery that was moved aside
                Path(f"{file}{suffix}").unlink(missing_ok=True)
        write_private_file(file.resolve(), memory.serialize())


def explained(error: BaseException | None, file: Path) -> StorageError:
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}:
        return DamagedError(f"{file} is damaged or is not a Sidelong gallery: {error}.")
    hint = " Is its disk full?" if str(error) == "disk I/O error" else ""
    return StorageError(f"The gallery at {file} could not be read or written: {error}.{hint}")
