"""Sending to one destination: its present settings, the attempts under way, and how the last one went."""

import logging
import threading
import time
from contextlib import suppress

from core.gallery import Gallery, StorageError
from core.kiosk.delivery.destination import DeliveryError, GoneError
from core.kiosk.delivery.destinations import DESTINATIONS, configured
from core.kiosk.delivery.message import ALIVE, Message
from core.kiosk.delivery.reports import Report, file_report, is_damaged, revision_of, withdraw_report

log = logging.getLogger(__name__)

MAX_WAITING = 100  # far more events than a kiosk emits before they expire
TURN_S = 0.25  # the wait for the previous event; a healthy receiver answers sooner, and so gets events in order


class Route:
    def __init__(self, gallery: Gallery, name: str, *, reports: bool) -> None:
        self.gallery, self.name, self._reports = gallery, name, reports
        self.successes = 0
        self._lock = threading.Lock()
        self._latest: Report | None = None
        self._lost = 0
        self._gone_revision = ""
        self._attempts: list[_Attempt] = []

    @property
    def revision(self) -> str:
        """The revision id of the destination's settings. Empty while it is off."""
        return revision_of(self.gallery, self.name)

    @property
    def is_off(self) -> bool:
        """True if the destination is not set. Damaged settings count as on, so that its visits wait."""
        return not self.revision and not is_damaged(self.gallery, self.name)

    @property
    def is_open(self) -> bool:
        return self.revision not in ("", self._gone_revision)

    def post(self, message: Message) -> None:
        """Tries a perishable message once, on a thread of its own. After `TURN_S` unanswered, the next may begin."""
        if message.kind == ALIVE and not DESTINATIONS[self.name].shows_silence:
            return
        with self._lock:
            self._attempts = [attempt for attempt in self._attempts if attempt.is_alive()]
            if self.is_open and len(self._attempts) < MAX_WAITING:
                self._attempts.append(_Attempt(self, message, self._attempts[-1] if self._attempts else None))
                self._attempts[-1].start()

    def wait_for_posted(self, deadline_s: float) -> None:
        for attempt in self._attempts:
            attempt.join(max(deadline_s - time.monotonic(), 0))

    def send(self, message: Message) -> None:
        """Makes one attempt to send, unless the person or visit has been removed. Raises `DeliveryError`."""
        revision, person_id = self.revision, message.event.get("id")

        def wanted() -> bool:
            if self.revision != revision:
                raise DeliveryError("The settings have just changed.")
            if not message.perishable:
                return self.gallery.deliveries.read(self.name, message.id) is not None
            return person_id is None or self.gallery.person(str(person_id)) is not None

        try:
            if (destination := configured(self.gallery, self.name)) is None:
                return
            destination.send(message, wanted=wanted)
        except DeliveryError as error:
            if isinstance(error, GoneError):
                self._gone_revision = revision
            self.note(str(error), revision)
            raise
        except StorageError:  # the gallery's fault, not the receiver's
            raise
        except Exception as error:  # whatever a receiver's answer provokes, an unattended kiosk tries again
            log.exception("Sending to the %s failed.", self.name)
            self.note(f"Unexpected error ({type(error).__name__}). The log has the details.", revision)
            raise DeliveryError("Unexpected error.") from error
        self.note("", revision)

    def note(self, problem: str, revision: str) -> None:
        with self._lock:
            if problem and (self._latest is None or problem != self._latest.problem):
                log.warning("%s", problem)
            self._latest = Report.now(revision, problem)
            self.successes += not problem

    def forget_failure(self) -> None:
        """Clears a failure when nothing is left to retry, as a desk may not send again for days."""
        if self._reports and self.is_open and self._latest is not None and self._latest.problem:
            withdraw_report(self.gallery, self.name)
            self._latest = None

    def lose(self, count: int, why: str) -> None:
        if count:
            log.error("Visits given up for the %s: %d. %s", self.name, count, why)
            with self._lock:
                self._lost += count

    def report(self) -> None:
        """Stores the last outcome in the gallery, if it has changed."""
        latest, lost = self._latest, self._lost
        if lost and (latest is None or latest.revision != self.revision):
            latest = Report.now(self.revision, "Visits had to be given up.")
        if latest is None or not self._reports or not self.revision or latest.revision != self.revision:
            return
        if not self.is_open:  # the receiver is gone, so this outranks any later test's report
            latest = Report.now(latest.revision, latest.problem)
        if file_report(self.gallery, self.name, latest._replace(lost=lost)):
            with self._lock:
                self._lost -= lost


class _Attempt(threading.Thread):
    def __init__(self, route: Route, message: Message, before: "_Attempt | None") -> None:
        super().__init__(name=f"{route.name} event", daemon=True)
        self._route, self._message, self._before = route, message, before
        self._begun = threading.Event()

    def run(self) -> None:
        if self._before is not None:
            self._before._begun.wait()
            self._before.join(TURN_S)
            self._before = None
        self._begun.set()
        with suppress(DeliveryError):  # the route has noted it
            self._route.send(self._message)
