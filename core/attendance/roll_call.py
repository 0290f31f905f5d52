"""Who has been ticked off in a roll call."""

import time

from core.attendance.today import Attendee

LAPSE_S = 3600  # longer than any evacuation's count, and short enough that a drill's ticks are gone by the next


class RollCall:
    """Who is accounted for, in memory only. A tick is for one stay, so someone who checks in again loses it."""

    def __init__(self) -> None:
        self._ticked: set[tuple[str, float]] = set()
        self._used_s = time.time()

    def resume(self) -> None:
        """Keeps the ticks if they were last changed within `LAPSE_S`, and otherwise clears them."""
        if abs(time.time() - self._used_s) > LAPSE_S:
            self.clear()

    def is_ticked(self, attendee: Attendee) -> bool:
        return _key(attendee) in self._ticked

    def tick(self, attendee: Attendee, is_ticked: bool) -> None:
        (self._ticked.add if is_ticked else self._ticked.discard)(_key(attendee))
        self._used_s = time.time()

    def clear(self) -> None:
        self._ticked.clear()


def _key(attendee: Attendee) -> tuple[str, float]:
    return attendee.person.id if attendee.person else attendee.name, attendee.in_s
