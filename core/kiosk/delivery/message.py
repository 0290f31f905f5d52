"""An event on its way to another system, and how long it is good for."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from core.gallery import clock

VISIT = "visit"  # an event with this field, the id of a logged visit, is sent until it arrives
TEST = "test"
ALIVE, ALIVE_EVERY_S = "alive", 60.0  # only for a destination that can show a kiosk's silence
FRESH_S = 2.0  # the person is still at the door, and a TLS handshake across the world fits
PATIENCE_S = 15.0  # the shortest timeout that Standard Webhooks recommends


@dataclass(frozen=True)
class Message:
    """One attempt to deliver an event. A `perishable` one must not be stored or repeated anywhere on its way."""

    event: Mapping[str, object]
    perishable: bool = False
    _made_s: tuple[float, float] = field(default_factory=clock.both_clocks)

    @classmethod
    def at_once(cls, event: Mapping[str, object]) -> Self:
        expires = clock.moment(time.time() + FRESH_S).astimezone().isoformat(timespec="milliseconds")
        return cls({**event, "expires": expires}, perishable=True)

    @property
    def lifetime_s(self) -> float:
        return FRESH_S if self.perishable else PATIENCE_S

    @property
    def id(self) -> str:
        return str(self.event["event_id"])

    @property
    def kind(self) -> str:
        return str(self.event["event"])

    @property
    def may_open_a_door(self) -> bool:
        return self.perishable and "id" in self.event

    def seconds_left(self) -> float:
        """Time until it expires, or else raises."""
        left_s = self.lifetime_s - clock.seconds_since(self._made_s)
        if left_s <= 0:
            raise TimeoutError
        return left_s


def as_id(text: str) -> str:
    """Spells a name in the characters that are safe in a topic and in a Home Assistant id.

    Other letters are spelt by number, or two kiosks whose names are in another script would open each other's doors.
    """
    return re.sub(r"[^A-Za-z0-9_-]", lambda found: "_" if found[0].isascii() else f"u{ord(found[0]):04x}", text)
