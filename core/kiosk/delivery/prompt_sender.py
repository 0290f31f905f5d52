"""Sending the events that are useless if late, such as the `admit` that opens a door."""

import threading
import time
from contextlib import suppress

from core.kiosk.delivery.destination import DeliveryError
from core.kiosk.delivery.destinations import DESTINATIONS
from core.kiosk.delivery.message import ALIVE, Message
from core.kiosk.delivery.route import Route

MAX_WAITING = 100  # far more than a kiosk tells before they expire
TURN_S = 0.25  # a sound receiver answers sooner, and so gets events in order


class PromptSender:
    """Tries each message once, on a thread of its own. One that is unanswered after `TURN_S` lets the next begin."""

    def __init__(self, route: Route) -> None:
        self._route, self._lock = route, threading.Lock()
        self._attempts: list[_Attempt] = []

    def post(self, message: Message) -> None:
        if message.kind == ALIVE and not DESTINATIONS[self._route.name].shows_silence:
            return
        with self._lock:
            self._attempts = [attempt for attempt in self._attempts if attempt.is_alive()]
            if self._route.is_open and len(self._attempts) < MAX_WAITING:
                self._attempts.append(_Attempt(self._route, message, self._attempts[-1] if self._attempts else None))
                self._attempts[-1].start()

    def join(self, deadline_s: float) -> None:
        for attempt in self._attempts:
            attempt.join(max(deadline_s - time.monotonic(), 0))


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
