"""The site's health, for the window and the command alike."""

import time
from datetime import date, datetime, timedelta
from typing import NamedTuple

from core.attendance.local_time import day_of, day_start
from core.attendance.payroll import unexported_hours
from core.gallery import Gallery, Person, backup_overdue, backups_undecided, damage_warnings, last_backup_at
from core.kiosk.delivery.destinations import DESTINATIONS
from core.kiosk.delivery.state import state_of
from core.kiosk.doors.policy import DAMAGED, doors_of
from core.kiosk.health.kiosks import KioskDay, KioskState, kiosk_days, kiosk_states

DAYS = 8  # on a Monday, all of last week
FALLBACKS = 3  # typed numbers before a member is listed; fewer may be due to rain or new glasses


class Fallback(NamedTuple):
    """A member who has a face here, and yet types their number."""

    person: Person
    by_number: int
    visits: int


class Health(NamedTuple):
    attention: list[str]
    kiosks: list[KioskState]
    days: list[KioskDay]
    fallbacks: list[Fallback]
    last_backup_at: datetime | None
    waiting: dict[str, int]  # deliveries, by destination

    @property
    def summary(self) -> str:
        backup = f"{self.last_backup_at.astimezone():%Y-%m-%d %H:%M}" if self.last_backup_at else "none"
        waiting = ", ".join(f"{count:,} for {name}" for name, count in self.waiting.items() if count)
        return f"Last backup: {backup}. Waiting deliveries: {waiting or 'none'}."


def first_day(days: int = DAYS) -> date:
    return day_of(time.time()) - timedelta(days - 1)


def read_health(gallery: Gallery, days: int = DAYS) -> Health:
    """Reads the site's health over the last `days` days, today included."""
    gallery.refresh()
    first, kiosks = first_day(days), kiosk_states(gallery)
    typed = gallery.visits.count_typed(day_start(first).timestamp(), at_least=FALLBACKS)
    fallbacks = [
        Fallback(person, *counts)
        for who, counts in typed.items()
        if (person := gallery.person(who)) and person.has_face
    ]
    fallbacks.sort(key=lambda each: (-each.by_number, each.person.name.casefold()))
    waiting = {name: gallery.deliveries.count(name) for name in DESTINATIONS}
    attention = list(filter(None, [*(kiosk.problem for kiosk in kiosks), *_other_problems(gallery)]))
    return Health(attention, kiosks, kiosk_days(gallery, first), fallbacks, last_backup_at(gallery), waiting)


def _other_problems(gallery: Gallery) -> list[str]:
    problems = {kind.title: state_of(gallery, name).problem for name, kind in DESTINATIONS.items()}
    return [
        *(f"{title} is failing. {problem}" for title, problem in problems.items() if problem),
        gallery.clock.fault,
        DAMAGED * doors_of(gallery).is_damaged,
        "The daily backup is overdue." * backup_overdue(gallery),
        "No daily backup is set up." * backups_undecided(gallery),
        unexported_hours(gallery),
        *damage_warnings(gallery),
    ]
