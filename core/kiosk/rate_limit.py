"""Slowing down whoever guesses one number after another, or fills the log with guests."""

import math

# A few slips in a queue make nobody wait, and 10,000 guesses take eleven hours in full view of the desk.
BURST = 10
INTERVAL_S = 4.0


class RateLimit:
    """A token bucket."""

    def __init__(self) -> None:
        self._full_at_s = -math.inf

    def wait_s(self, now_s: float) -> float:
        """Seconds until another try is allowed."""
        return max(self._full_at_s - now_s - (BURST - 1) * INTERVAL_S, 0.0)

    def count(self, now_s: float) -> None:
        self._full_at_s = max(self._full_at_s, now_s) + INTERVAL_S
