"""What one destination's two senders share: its present settings, and how the last attempt went."""

import logging
import threading

from core.gallery import Gallery, StorageError
from core.kiosk.delivery.destination import DeliveryError, GoneError
from core.kiosk.delivery.destinations import configured
from core.kiosk.delivery.message import Message
from core.kiosk.delivery.reports import Report, file_report, is_damaged, revision_of, withdraw_report

log = logging.getLogger(__name__)


class Route:
    def __init__(self, gallery: Gallery, name: str, *, reports: bool) -> None:
        self.gallery, self.name, self._reports = gallery, name, reports
        self.successes = 0
        self._lock = threading.Lock()
        self._latest: Report | None = None
        self._lost = 0
        self._gone_revision = ""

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
        if not self.is_open:  # whatever a test has found since
            latest = Report.now(latest.revision, latest.problem)
        if file_report(self.gallery, self.name, latest._replace(lost=lost)):
            with self._lock:
                self._lost -= lost
