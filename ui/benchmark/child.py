"""Runs a command in a process that `processes` started. It imports little, since the start is being timed."""

import pickle
import sys
from collections.abc import Callable
from pathlib import Path


def run(main: Callable[..., object]) -> None:
    """Runs the command line. A temporary gallery's key comes through a pipe, since it is never written to a file."""
    if not (sent := sys.stdin.buffer.read()):
        main()
        return
    from core.gallery import Gallery
    from core.gallery.storage.database import Database
    from core.gallery.storage.location import Location
    from core.gallery.storage.store import Store

    file, vault = pickle.loads(sent)
    folder = Path(file).parent
    store = Store(Database(Location.parse(file)), key_folder=folder, state_folder=folder, create=False, vault=vault)
    with Gallery(store) as gallery:
        main(obj=gallery)
