"""Sending visits until they arrive, through outages and restarts."""

import logging
import math
import random
import threading
import time
from collections import Counter
from contextlib import suppress

from filelock import FileLock, Timeout

from core.errors import StorageError
from core.gallery import DamagedError
from core.gallery.clock import DAY_S
from core.kiosk.delivery.destination import DeliveryError, RejectedError
from core.kiosk.delivery.message import Message
from core.kiosk.delivery.route import Route
from core.runtime.private_files import make_private_folder

log = logging.getLogger(__name__)

FIRST_PAUSE_S, LONGEST_PAUSE_S = 1.0, 60.0  # a receiver that is back has its visits within a minute
REJECTIONS_PER_TURN = 3  # after this many rejections a visit goes behind the others, so as not to block them
CHECK_S = 1.0
LAST_SENDING_S = 1.0  # how long a closing program goes on sending; the rest stays in the queue


class VisitSender(threading.Thread):
    """Works through one destination's queue, oldest first, and files its reports, until it is turned off."""

    def __init__(self, route: Route) -> None:
        super().__init__(name=f"{route.name} visits", daemon=True)
        self._route, self._gallery, self._queue = route, route.gallery, route.gallery.deliveries
        self._wake, self._stop_s = threading.Event(), math.inf
        self._rejections = Counter[str]()  # by visit, so that a removal stays ahead of the corrected visit
        self._pause_s = self._retry_s = self._asked_until_s = 0.0
        self._failed_under = "", 0  # the settings' revision and the count of successes, at the last failure

    def wake(self) -> None:
        self._wake.set()

    def finish(self) -> None:
        self._stop_s = time.monotonic() + LAST_SENDING_S
        self._wake.set()

    def run(self) -> None:
        while not self._route.is_off:
            is_last, wait_s = self._stop_s < math.inf, CHECK_S
            self._wake.clear()
            try:
                with suppress(StorageError):  # the gallery reports its own faults
                    self._send_if_due()
                    self._route.report()
            except Exception:  # whatever it is, it must not end the retries
                log.exception("The visits that wait for the %s could not be handled.", self._route.name)
                wait_s = LONGEST_PAUSE_S
            if is_last:
                return
            self._wake.wait(wait_s)

    def _send_if_due(self) -> None:
        """Sends unless paused after a failure. New settings or another event's success end the pause."""
        route, (revision, successes) = self._route, self._failed_under
        until_s = self._retry_s if successes == route.successes else self._asked_until_s
        if revision == route.revision and time.monotonic() < until_s:
            return
        if not self._queue.due(route.name):
            if self._pause_s:  # another machine has sent what this one could not
                route.forget_failure()
            self._pause_s = 0.0
            return
        lock = make_private_folder(self._gallery.state_folder) / f"sending-{route.name}.lock"
        with suppress(Timeout), FileLock(lock, blocking=False):  # another program on this machine may be sending
            oldest_s = self._gallery.clock.trusted_s - self._gallery.settings.visit_retention_days * DAY_S
            route.lose(self._queue.remove(route.name, before_s=oldest_s), "They are older than visits are kept.")
            self._send_all()

    def _send_all(self) -> None:
        route, due = self._route, self._queue.due(self._route.name)
        for event_id in sorted(due, key=lambda each: self._rejections[_visit_of(each)] // REJECTIONS_PER_TURN):
            if not route.is_open or time.monotonic() > self._stop_s:
                return
            under = route.revision, route.successes
            try:
                self._send(event_id)
            except DeliveryError as error:
                self._rejections[_visit_of(event_id)] += isinstance(error, RejectedError)
                self._pause(under, error.wait_s)
                return
            self._queue.remove(route.name, event_id=event_id)
            self._rejections.pop(_visit_of(event_id), None)
            self._pause_s = self._retry_s = 0.0

    def _pause(self, under: tuple[str, int], asked_s: float) -> None:
        now_s = time.monotonic()
        self._failed_under, self._asked_until_s = under, now_s + asked_s
        self._pause_s = min(max(2 * self._pause_s, FIRST_PAUSE_S), LONGEST_PAUSE_S)
        self._retry_s = now_s + max(asked_s, self._pause_s * random.uniform(0.5, 1))  # or kiosks would retry in step

    def _send(self, event_id: str) -> None:
        """Sends one event, with its member's present name and ref."""
        try:
            event = self._queue.read(self._route.name, event_id)
        except DamagedError as error:
            self._route.lose(1, str(error))
            return
        if event is None:
            return
        if event.get("id"):
            self._gallery.refresh()
            if (person := self._gallery.person(event["id"])) is None:
                raise RejectedError("Its person's record cannot be read.")
            event |= {"name": person.name, "ref": person.ref}
        self._route.send(Message(event))


def _visit_of(event_id: str) -> str:
    return event_id.rpartition("-")[2]
