"""How a kiosk tells every desk on its gallery that someone needs help."""

from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from core.gallery import Gallery, Person, clock
from core.gallery.logs import kiosk_name
from core.gallery.person import new_id

SITE_RECORD = "help_calls"
LAPSE_S = 30 * 60  # a call expires after this, so that a desk that opens is not shown last night's

Record = dict[str, Any]


class Reason(StrEnum):
    ASKED = "asked"
    NOT_RECOGNISED = "not_recognised"
    UNKNOWN_NUMBER = "unknown_number"
    MEMBERSHIP = "membership"  # it has ended, or is suspended
    NO_RULE = "no_rule"
    HOURS = "hours"
    CLOSED = "closed"
    LOCKED_OUT = "locked_out"  # after too many tries

    @property
    def words(self) -> str:
        """The reason for refusing a member, as the end of a sentence."""
        return {
            Reason.MEMBERSHIP: "their membership has ended or is suspended",
            Reason.NO_RULE: "no door rule lets them in there",
            Reason.HOURS: "it is outside their hours",
            Reason.CLOSED: "the site is closed on this day",
        }[self]


class HelpCall(NamedTuple):
    id: str
    at: datetime
    kiosk: str
    reason: Reason
    person: Person | None


class HelpCalls:
    """The open calls. They are kept in the gallery, and are in no archive."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery

    def waiting(self) -> list[HelpCall]:
        """The open calls, oldest first, as of the gallery's last refresh."""
        return [self._call(record) for record in self._current(self._gallery.site.get(SITE_RECORD))]

    def call(self, reason: Reason, person: Person | None = None, kiosk: str | None = None) -> HelpCall:
        """Calls the desk, replacing the same call from that kiosk. Raises `StorageError` if the database is away."""
        what = {"kiosk": kiosk or kiosk_name(), "reason": reason.value, "person_id": person.id if person else None}
        new = {"id": new_id("h"), "time_s": self._gallery.clock.site_time_s(), **what}
        self._change(lambda calls: [*(call for call in calls if not what.items() <= call.items()), new])
        return self._call(new)

    def withdraw(self, reason: Reason, kiosk: str | None = None) -> None:
        """Clears this kiosk's call for that reason. It writes to the database only if there is such a call."""
        for call in self.waiting():
            if (call.kiosk, call.reason) == (kiosk or kiosk_name(), reason):
                self.clear(call.id)

    def clear(self, call_id: str) -> None:
        self._change(lambda calls: [call for call in calls if call["id"] != call_id])

    def _change(self, change: Callable[[list[Record]], list[Record]]) -> None:
        self._gallery.site.update(SITE_RECORD, lambda calls: change(self._current(calls)))

    def _call(self, record: Record) -> HelpCall:
        at, person = clock.moment(record["time_s"]), self._gallery.person(record["person_id"])
        return HelpCall(record["id"], at, record["kiosk"], Reason(record["reason"]), person)

    def _current(self, calls: list[Record] | None) -> list[Record]:
        return [call for call in calls or [] if abs(self._gallery.clock.site_time_s() - call["time_s"]) < LAPSE_S]
