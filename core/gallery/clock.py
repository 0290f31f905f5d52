"""The system clock, and a trusted time that keeps a wrong clock from expiring or deleting anything early."""

import math
import time
from datetime import UTC, date, datetime
from typing import NamedTuple

from core.errors import SidelongError
from core.settings import Settings

DAY_S = 86_400.0
LONGEST_STEP_DAYS = 7  # long enough that a shutdown over a holiday is not taken for a wrong clock
# Longer than a clock runs ahead unnoticed, which leaves trusted time ahead by as much once it is set right.
FLAT_BATTERY_DAYS = 90
SERVER_GAP_MINUTES = 5  # more would show in the hours, and less would stop a site for a little drift
CATCH_UP_RATE = 2.0  # trusted seconds for each real one, after a leap: see `TrustedClock`
FAR_BEHIND = (
    "This computer's clock is months behind the gallery's last use. Set it or, if it is right, run "
    "`sidelong maintain --trust-clock`."
)


def now() -> datetime:
    return moment(time.time())


def moment(time_s: float) -> datetime:
    return datetime.fromtimestamp(time_s, UTC)


def both_clocks() -> tuple[float, float]:
    """A starting point for `seconds_since`."""
    return time.monotonic(), time.time()


def seconds_since(start_s: tuple[float, float]) -> float:
    """The elapsed time by whichever clock ran further: the monotonic one stops in sleep, the other can go back."""
    return max(time.monotonic() - start_s[0], time.time() - start_s[1])


def longest_step_s(settings: Settings) -> float:
    """The longest clock step that is trusted. It is within the grace period, so one step never purges a face."""
    return min(LONGEST_STEP_DAYS, settings.consent_grace_days) * DAY_S


class TrustedClock(NamedTuple):
    """The gallery's own record of time: it follows the system clock in small steps, never over a leap or backwards.

    A leap forward is a wrong clock or a long shutdown, and nothing here can tell which. So after one, trusted time
    gains two days for each day that is seen to pass. It makes up for a shutdown by itself, and under a wrong clock
    nobody is purged before half of their remaining term and grace has really gone by.
    """

    seen_s: float
    trusted_s: float

    def advanced(self, now_s: float, *, leap_s: float) -> "TrustedClock":
        if abs(now_s - self.trusted_s) <= leap_s:
            return TrustedClock(now_s, max(self.trusted_s, now_s))
        step_s = now_s - self.seen_s
        passed_s = step_s if 0 < step_s <= leap_s else 0.0
        if now_s < self.trusted_s:  # a clock that is far behind still shows how much time passes
            return TrustedClock(now_s, self.trusted_s + passed_s)
        return TrustedClock(now_s, min(now_s, self.trusted_s + CATCH_UP_RATE * passed_s))


class GalleryClock:
    """The time by which consent expires, and whether the system clock is known to be wrong."""

    def __init__(self) -> None:
        self.trusted_s, self._lead_s = 0.0, -math.inf  # `_lead_s` is trusted time minus monotonic time
        self._server_gaps_s: tuple[float, float] | None = None  # both clocks less the server's, at the last poll

    def follow(self, trusted_s: float) -> None:
        if trusted_s != self.trusted_s:
            self.trusted_s, self._lead_s = trusted_s, trusted_s - time.monotonic()

    def now(self) -> datetime:
        """The system's time, but never earlier than the gallery's trusted time."""
        return moment(max(time.time(), time.monotonic() + self._lead_s))

    def compare_with_server(self, server_s: float) -> None:
        self._server_gaps_s = time.time() - server_s, time.monotonic() - server_s

    @property
    def ahead_of_server_s(self) -> float:
        """How far the system clock is ahead of the database server's. 0 if they agree, or if there is no server."""
        if self._server_gaps_s is None:
            return 0.0
        # Since the poll, the clock may have been set right, or the machine may have slept.
        polled_s, monotonic_s = self._server_gaps_s
        gap_s = min(polled_s, time.time() - time.monotonic() + monotonic_s, key=abs)
        return gap_s if abs(gap_s) > 60 * SERVER_GAP_MINUTES else 0.0

    def site_time_s(self) -> float:
        """The time to report by, so that other machines hear of this one even while its clock is wrong."""
        return time.time() - self.ahead_of_server_s

    @property
    def fault(self) -> str:
        """Why the system clock cannot date a visit or a consent, or ""."""
        if gap_s := self.ahead_of_server_s:
            gap = f"over {SERVER_GAP_MINUTES} minutes {'ahead of' if gap_s > 0 else 'behind'}"
            return f"This computer's clock is {gap} the database server's. Set the one that is wrong."
        return FAR_BEHIND if self._is_far_behind else ""

    @property
    def _is_far_behind(self) -> bool:
        return self.now().timestamp() - time.time() > FLAT_BATTERY_DAYS * DAY_S

    def today(self) -> date:
        """The local date by the system's clock, or by the trusted time if that clock has a flat battery."""
        return (self.now() if self._is_far_behind else now()).astimezone().date()

    def require_right(self) -> None:
        if fault := self.fault:
            raise SidelongError(f"The time cannot be recorded. {fault}")
