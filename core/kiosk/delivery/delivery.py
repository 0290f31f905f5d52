"""Sends a kiosk's or a desk's events to all the destinations."""

import threading
import time
from collections.abc import Mapping

from core.gallery import Gallery
from core.gallery.logs import kiosk_name
from core.gallery.person import new_id
from core.kiosk.delivery.destinations import DESTINATIONS
from core.kiosk.delivery.message import FRESH_S, VISIT, Message
from core.kiosk.delivery.route import Route
from core.kiosk.delivery.visit_sender import VisitSender

CLOSING_S = FRESH_S + 1.0  # the last events have expired by then


class Delivery:
    """Sends events to the destinations that are set at the time, until `close`, which its owner must call.

    Visits come from the gallery's queue, on a thread for each destination that is on. Every other event has a thread
    of its own, so neither waiting visits nor a dead receiver delay it.
    """

    def __init__(self, gallery: Gallery, *, reports: bool = True) -> None:
        self._lock = threading.Lock()
        self._routes = [Route(gallery, name, reports=reports) for name in DESTINATIONS]
        self._visit_senders: dict[str, VisitSender] = {}
        self.follow_settings()

    def follow_settings(self) -> None:
        """Starts a sender for each destination that has been turned on. One ends by itself when it is turned off."""
        with self._lock:
            for route in self._routes:
                if not route.is_off and not ((sender := self._visit_senders.get(route.name)) and sender.is_alive()):
                    self._visit_senders[route.name] = VisitSender(route)
                    self._visit_senders[route.name].start()

    def tell(self, event: Mapping[str, object]) -> None:
        """Starts sending an event, from any thread. It waits for neither the network nor the disk."""
        self.follow_settings()
        if event.get(VISIT):  # it was queued when it was logged
            for sender in tuple(self._visit_senders.values()):
                sender.wake()
        else:
            message = Message.at_once({"kiosk": kiosk_name(), **event, "event_id": new_id("e")})
            for route in self._routes:
                route.post(message)

    def close(self) -> None:
        """Lets pending events go out for up to `CLOSING_S`, and stops the senders."""
        deadline_s = time.monotonic() + CLOSING_S
        for route in self._routes:  # first, as the visit senders file their reports
            route.wait_for_posted(deadline_s)
        for sender in self._visit_senders.values():
            sender.finish()
        for sender in self._visit_senders.values():
            sender.join(max(deadline_s - time.monotonic(), 0))


def send_waiting(gallery: Gallery) -> None:
    """Tries briefly to send what a command has queued. The rest is left to a kiosk or a desk."""
    Delivery(gallery, reports=False).close()
