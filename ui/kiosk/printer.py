"""Prints events as JSON lines on a thread of its own, so that a stalled reader cannot stop the kiosk."""

import json
import logging
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from queue import Full, Queue

from core.kiosk.events import Listener

MAX_WAITING = 1000
LAST_LINES_S = 2.0

log = logging.getLogger(__name__)


@contextmanager
def printing_events(descriptor: int) -> Iterator[Listener]:
    """Gives a listener that prints events. It bypasses Python's buffer, whose lock could block the exit."""
    lines = Queue[bytes](MAX_WAITING)

    def post(event: Mapping[str, object]) -> None:
        try:
            lines.put_nowait(json.dumps(event).encode() + b"\n")
        except Full:
            log.warning("Nobody is reading the events, so one was dropped.")

    thread = threading.Thread(target=_write, args=(lines, descriptor), name="events", daemon=True)
    thread.start()
    try:
        yield post
    finally:
        with suppress(Full):
            lines.put(b"", timeout=LAST_LINES_S)
            thread.join(LAST_LINES_S)


def _write(lines: Queue[bytes], descriptor: int) -> None:
    for line in iter(lines.get, b""):
        try:
            while line:
                line = line[os.write(descriptor, line) :]
        except OSError as error:
            log.warning("An event could not be printed: %s.", error.strerror)
