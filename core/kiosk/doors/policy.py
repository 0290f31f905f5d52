"""The site's doors as a whole: its kiosks' names, its rules and closed days, and the proofs that each kiosk accepts."""

from datetime import date, datetime

import msgspec

from core.attendance.help_calls import Reason
from core.gallery import Gallery, Person
from core.kiosk.doors.rules import Rule

SITE_RECORD = "doors"
DAMAGED = "The door rules are damaged, so nobody is admitted. Enter them again."
# What a manager may accept besides a face that depth showed to be live, and what that lets through.
RISKS = {
    "turn": "A video of a member turning their head, shown on a phone or a tablet, then opens this door.",
    "badge": "Whoever has a member's badge or a copy, or a device that types its number, then opens this door.",
}


class Doors(msgspec.Struct, frozen=True):
    """The site's door policy. With no rule, every member may enter anywhere; otherwise only those whom a rule covers.

    So a kiosk whose name was mistyped lets nobody in, rather than everybody.
    """

    rules: tuple[Rule, ...] = ()
    closed_days: tuple[date, ...] = ()
    accepted: tuple[tuple[str, str], ...] = ()  # a kiosk, and one of `RISKS`
    renamed: dict[str, str] = {}  # by the folded name that a kiosk is started under
    is_damaged: bool = False

    def name_of(self, started_as: str) -> str:
        return self.renamed.get(started_as.casefold(), started_as)

    def accepts(self, kiosk: str, proof: str | None) -> bool:
        """Whether the proof is enough for `admit` there: "depth", "turn", "badge", "number" or None."""
        also = {each for name, each in self.accepted if name.casefold() == kiosk.casefold() and each in RISKS}
        return not self.is_damaged and proof in {"depth", *also}

    def refusal(self, person: Person, kiosk: str, local: datetime) -> Reason | None:
        """Why they may not enter there at that time on the wall clock, or None if they may."""
        member = person.membership
        if member.suspended or (member.until is not None and member.until < local.date()):
            return Reason.MEMBERSHIP
        theirs = [rule for rule in self.rules or [Rule()] if rule.applies_at(kiosk) and rule.covers(person)]
        if not theirs:
            return Reason.NO_RULE
        theirs = [rule for rule in theirs if rule.on_closed_days or rule.day_at(local) not in self.closed_days]
        if not theirs:
            return Reason.CLOSED
        return None if any(rule.is_open(local) for rule in theirs) else Reason.HOURS


def doors_of(gallery: Gallery) -> Doors:
    """The gallery's door policy, from memory, so it also works during an outage."""
    return Doors(is_damaged=True) if gallery.site.is_damaged(SITE_RECORD) else read_doors(gallery.site.get(SITE_RECORD))


def read_doors(record: object) -> Doors:
    try:
        return msgspec.convert(record or {}, Doors)
    except msgspec.ValidationError:
        return Doors(is_damaged=True)
