"""Assembles the parts of a kiosk that need no camera or screen."""

import math
import time
from collections.abc import Callable, Mapping

from core.gallery import Gallery
from core.gallery.logs import Direction, kiosk_name
from core.kiosk.attendant import Attendant, Background
from core.kiosk.delivery.delivery import Delivery
from core.kiosk.delivery.message import ALIVE, ALIVE_EVERY_S
from core.kiosk.events import Events, Listener, event_of
from core.kiosk.health.pulse import Pulse
from core.kiosk.register import Register


class KioskService:
    """Puts together the attendant, the events, their delivery and the pulse.

    Its owner calls `tick` a few times a second, and `close` once the work given to `run` has ended.
    """

    def __init__(
        self,
        gallery: Gallery,
        run: Background,
        changed: Callable[[], None],
        *,
        listener: Listener,
        direction: Direction | None = None,
        name: str | None = None,
    ) -> None:
        self._gallery, self._run = gallery, run
        self._delivery, self._pulse = Delivery(gallery), Pulse(gallery, name or kiosk_name())
        self.events = Events(self._deliver, listener, self._pulse.tell)
        self.register = Register(gallery, self.events, direction, name)
        self.attendant = Attendant(gallery, self.register, run, changed)
        self._alive_s = -math.inf

    def tick(self) -> None:
        now_s = time.monotonic()
        self.attendant.tick(now_s)
        self.events.follow_outage(self._gallery.outage or "")
        self._delivery.follow_settings()
        if self._pulse.take_turn():
            self._run(self._pulse.save, None)
        if now_s >= self._alive_s + ALIVE_EVERY_S:
            self._alive_s = now_s
            self._deliver(event_of(ALIVE))

    def close(self) -> None:
        self.events.tell("stopped")
        self._pulse.save(stopped=True)
        self._delivery.close()

    def _deliver(self, event: Mapping[str, object]) -> None:
        self._delivery.tell({"kiosk": self.register.name, **event})
