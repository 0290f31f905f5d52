"""The operator's PIN, which lets someone leave the kiosk screen."""

from collections.abc import Callable

from core.errors import SidelongError
from core.gallery.access import Permission, acting_as, require
from core.gallery.attempts import Attempts, hashed
from core.gallery.site import SiteRecords

PIN_LENGTHS = range(4, 65)


class Pin:
    def __init__(self, site: SiteRecords, attempts: Attempts, refresh: Callable[[], object]) -> None:
        self._site, self._attempts, self._refresh = site, attempts, refresh

    @property
    def is_set(self) -> bool:
        return self._site.get("pin") is not None

    @property
    def wait_s(self) -> float:
        """Seconds until the next attempt is allowed."""
        return self._attempts.wait_s(stored) if (stored := self._site.get("pin")) else 0.0

    def set(self, pin: str) -> None:
        require(Permission.SETTINGS)
        if len(pin) not in PIN_LENGTHS:
            raise SidelongError(f"A PIN must have from {PIN_LENGTHS[0]} to {PIN_LENGTHS[-1]} characters.")
        self._site.put("pin", hashed(pin), audit=("reset PIN" if self.is_set else "set PIN", ""))

    def unlock(self, pin: str) -> bool:
        """True if the PIN is right. Every attempt is audited. Raises while `wait_s` is above 0."""
        self._refresh()
        if (stored := self._site.get("pin")) is None:
            raise SidelongError("No PIN is set. Set one in the operator window's settings.")
        with acting_as(None):  # whoever stands at the kiosk is not the one signed in at the desk beside it
            return self._attempts.check(pin, stored, what="PIN", act="unlock")
