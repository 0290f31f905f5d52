"""The system clock, and how far it is believed when something is to be deleted."""

import time
from datetime import UTC, datetime
from typing import NamedTuple

DAY_S = 86_400.0
CATCH_UP_RATE = 2.0


def now() -> datetime:
    return moment(time.time())


def moment(time_s: float) -> datetime:
    return datetime.fromtimestamp(time_s, UTC)


class TrustedClock(NamedTuple):
    """`trusted_s` follows the system clock through small steps, but never over a leap, and never backwards.

    A leap forward is a wrong clock or a long shutdown, and nothing here can tell which. So after one, trusted time
    gains two days for each day that is seen to pass. It makes up for a shutdown by itself, and under a wrong clock
    nobody is purged before half of their remaining term and grace has really gone by.
    """

    seen_s: float
    trusted_s: float

    def advanced(self, now_s: float, *, leap_s: float) -> "TrustedClock":
        if now_s - self.trusted_s <= leap_s:
            return TrustedClock(now_s, max(self.trusted_s, now_s))
        step_s = now_s - self.seen_s
        passed_s = step_s if 0 < step_s <= leap_s else 0.0
        return TrustedClock(now_s, min(now_s, self.trusted_s + CATCH_UP_RATE * passed_s))
