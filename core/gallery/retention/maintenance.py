"""Periodic maintenance: purging, packing blocks and the daily backup."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Self

from core.errors import SidelongError
from core.gallery.archives.backups import back_up_if_due
from core.gallery.gallery import Gallery
from core.gallery.retention.purge import purge
from core.gallery.storage import blocks
from core.runtime.priority import give_way
from core.runtime.quitting import finish_in_time

log = logging.getLogger(__name__)

PERIOD_S = 600.0
PACKING_PAUSE_S = 0.05  # SQLite keeps no queue of writers, so the others need a gap between blocks


def maintain(gallery: Gallery, stop: threading.Event | None = None) -> list[str]:
    """Runs the maintenance that is due, and returns warnings. `stop` cancels packing and the backup."""

    def check_stop(*_: int) -> None:
        if stop is not None and stop.is_set():
            raise CancelledError

    def pack_blocks() -> None:
        for number in blocks.unpacked(gallery._store.database):
            check_stop()
            gallery._store.pack_blocks([number])
            time.sleep(PACKING_PAUSE_S)

    gallery.refresh()
    if gallery.outage is not None:
        return [gallery.outage]
    chores: list[Callable[[], list[str] | None]] = [
        lambda: purge(gallery),  # first, so that the backup does not hold the purged faces
        gallery._erasures.update_lists,
        gallery._take_over_waiting_entries,
        pack_blocks,
        lambda: back_up_if_due(gallery, progress=check_stop),
    ]
    warnings = damage_warnings(gallery)
    for chore in chores:
        try:
            with suppress(CancelledError):
                warnings += chore() or []
        except SidelongError as error:
            warnings.append(str(error))
    return list(dict.fromkeys(warnings))  # one cause may fail several chores


def damage_warnings(gallery: Gallery) -> list[str]:
    return [
        f"The record of {person_id} is damaged. Import a backup to repair it, or erase it by that id."
        for person_id in sorted(gallery.damaged_ids)
    ]


class MaintenanceThread(threading.Thread):
    """Runs `maintain` on a thread of its own: at once, every ten minutes, and on a new setting or an erasure."""

    def __init__(self, gallery: Gallery) -> None:
        super().__init__(name="maintenance", daemon=True)
        self.warnings: tuple[str, ...] = ()
        self._gallery = gallery
        self._closing, self._wake = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._wake.set()
        finish_in_time(self.join, "maintenance")

    def run(self) -> None:
        give_way()
        gallery = self._gallery
        settings, removals = gallery.settings, gallery.removals

        def wake_if_needed() -> None:
            nonlocal settings, removals
            if gallery.settings is not settings or gallery.removals != removals:
                self._wake.set()
            settings, removals = gallery.settings, gallery.removals

        unsubscribe = gallery.subscribe(wake_if_needed)
        while True:
            self._do_chores()
            self._wake.wait(PERIOD_S)
            self._wake.clear()
            if self._closing.is_set():
                break
        unsubscribe()

    def _do_chores(self) -> None:
        try:
            warnings = maintain(self._gallery, self._closing)
        except Exception as error:  # an unattended kiosk must try again tomorrow, whatever went wrong today
            log.exception("Maintenance failed.")
            warnings = [f"Purging and backups failed: {error}"]
        for warning in warnings:
            if warning not in self.warnings:
                log.warning("%s", warning)
        self.warnings = tuple(warnings)
