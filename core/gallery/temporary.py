"""A gallery for one run of the demo, an evaluation or a benchmark."""

import pickle
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from core.gallery.gallery import Gallery
from core.gallery.storage import schema
from core.gallery.storage.database import Database
from core.gallery.storage.location import Location
from core.gallery.storage.store import Store
from core.gallery.storage.vault import create_key


@contextmanager
def temporary_gallery() -> Iterator[Gallery]:
    """A gallery in a temporary folder. Its key is only in memory, so a kill leaves nothing readable."""
    with tempfile.TemporaryDirectory(prefix="sidelong-") as name:
        folder = Path(name)
        database = Database(Location.parse(folder), durable=False)
        store = Store(database, key_folder=folder, state_folder=folder, create=True, vault=create_key(None))
        with Gallery(store) as gallery:
            yield gallery


def pack_for_child(gallery: Gallery) -> bytes:
    """Serialises a temporary gallery's path and key, for `open_in_child` in a child process."""
    return pickle.dumps((gallery.label, gallery._store.vault))


def open_in_child(sent: bytes) -> Gallery:
    file, vault = pickle.loads(sent)
    folder = Path(file).parent
    database = Database(Location.parse(file))
    return Gallery(Store(database, key_folder=folder, state_folder=folder, create=False, vault=vault))


def load_visits(gallery: Gallery, records: Sequence[dict[str, Any]]) -> None:
    """Inserts many visits in one write for a benchmark, with no checks and no deliveries."""
    rows = [gallery._store.log_row("visit", record) for record in records]
    with gallery._store.writing() as writer:
        writer.connection.exec_driver_sql("PRAGMA cache_size = -300000")
        writer.connection.execute(schema.visits.insert(), rows)
