"""A door rule: which groups may enter at which kiosk, in which weekly hours."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import Annotated

import msgspec

from core.errors import SidelongError
from core.gallery import Person

WEEKDAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"
EVERY_DAY = tuple(range(7))
DAY_MINUTES = 24 * 60
CLOCK = r"\s*(\d{1,2})(?:[:.]([0-5]\d))?\s*"

Minute = Annotated[int, msgspec.Meta(ge=0, le=DAY_MINUTES)]


class Rule(msgspec.Struct, frozen=True):
    """Who may enter where and when, in local time. Hours that end before they start run into the next morning."""

    kiosk: str = ""  # empty for every kiosk
    groups: tuple[str, ...] = ()  # empty for every member
    days: tuple[Annotated[int, msgspec.Meta(ge=0, le=6)], ...] = EVERY_DAY  # Monday is 0
    start_minute: Minute = 0
    end_minute: Minute = DAY_MINUTES
    on_closed_days: bool = False
    desk_adds: bool = False  # the desk may put people in its groups; `core.gallery.access` reads this

    def applies_at(self, kiosk: str) -> bool:
        return self.kiosk.casefold() in ("", kiosk.casefold())

    def covers(self, person: Person) -> bool:
        theirs = {group.casefold() for group in person.membership.groups}
        return not self.groups or any(group.casefold() in theirs for group in self.groups)

    def day_at(self, local: datetime) -> date:
        """The day that this time counts to. Hours that run past midnight belong to the day on which they began."""
        return local.date() - timedelta(60 * local.hour + local.minute < self.end_minute < self.start_minute)

    def is_open(self, local: datetime) -> bool:
        since_start = (60 * local.hour + local.minute - self.start_minute) % DAY_MINUTES
        length = (self.end_minute - self.start_minute) % DAY_MINUTES or DAY_MINUTES
        return self.day_at(local).weekday() in self.days and since_start < length

    @property
    def hours(self) -> str:
        return "-".join(f"{minute // 60:02}:{minute % 60:02}" for minute in (self.start_minute, self.end_minute))

    @property
    def in_words(self) -> tuple[str, str, str, str]:
        """Where, who, on which days and in which hours."""
        days = _days_in_words(self.days) + ", even when closed" * self.on_closed_days
        who = ", ".join(self.groups) + " (the desk may add to them)" * self.desk_adds if self.groups else "Every member"
        return self.kiosk or "Every kiosk", who, days, self.hours


def typed_days(text: str) -> tuple[int, ...]:
    """Parses days such as "mon-fri", "Sat, Sun" or "fri-mon" into numbers, with Monday as 0."""
    days = set[int]()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text).strip(" ,;")):
        first, dash, last = part.partition("-")
        start, end = _weekday(first), _weekday(last if dash else first)
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return tuple(sorted(days))


def typed_hours(text: str) -> tuple[int, int]:
    """Parses hours such as "06:00-22:00" or "22:00-6:00" into the minutes of their start and end."""
    if found := re.fullmatch(f"{CLOCK}[-–]{CLOCK}", text):
        start, end = (60 * int(found[place]) + int(found[place + 1] or 0) for place in (1, 3))
        end = end or DAY_MINUTES
        if end < start and found[4] is None:
            raise SidelongError(f"{text!r} is ambiguous. Use the 24-hour clock, as in 09:00-17:00 or 22:00-06:00.")
        if start != end and start < DAY_MINUTES and end <= DAY_MINUTES:
            return start, end
    raise SidelongError(f"{text!r} is not a span of hours. Give such as 06:00-22:00, or 00:00-24:00 for all day.")


def _weekday(text: str) -> int:
    for number, name in enumerate(WEEKDAYS):
        if len(text) >= 2 and name.casefold().startswith(text.casefold()):
            return number
    raise SidelongError(f"{text!r} is not a day of the week. Give such as mon-fri, or sat,sun.")


def _days_in_words(days: Iterable[int]) -> str:
    runs = groupby(enumerate(sorted(days)), lambda each: each[1] - each[0])
    names = ([WEEKDAYS[day][:3] for _, day in run] for _, run in runs)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else run[0] for run in names)
