"""Hours by person and day. A stay counts whole on the day that it began, so a night shift is one shift."""

import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, tzinfo
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.attendance.exporting import export_table
from core.attendance.local_time import FIRST_DAY, LAST_DAY, ONE_DAY, day_end, day_of, day_start
from core.attendance.stays import REPEAT_S, Stay, Stays, pair_up
from core.frame import Array
from core.gallery import Gallery, Person
from core.runtime.tables import Cell

DAYS_AT_ONCE = 10  # the visits around them, which are read twice, are then a small share
HEADINGS = ["day", "name", "ref", "id", "hours", "stays", "note"]


class Hours(NamedTuple):
    """One person's day. Only stays with both ends count towards `hours`."""

    day: date
    person: Person
    stays: list[Stay]
    still_here: bool  # the last stay's check-out is not due yet
    unconfirmed: bool  # a check-out is a two-way kiosk's guess

    @property
    def hours(self) -> float:
        return sum(stay.duration_s for stay in self.stays) / 3600

    @property
    def missing_check_out(self) -> bool:
        return sum(stay.out_s is None for stay in self.stays) > self.still_here

    @property
    def missing_check_in(self) -> bool:
        return any(stay.in_s is None for stay in self.stays)

    @property
    def flagged(self) -> bool:
        return self.missing_check_out or self.missing_check_in or self.unconfirmed

    @property
    def note(self) -> str:
        notes = {"missing check-out": self.missing_check_out, "missing check-in": self.missing_check_in}
        notes |= {"unconfirmed check-out": self.unconfirmed, "still here": self.still_here}
        return ", ".join(note for note, holds in notes.items() if holds)

    @property
    def stays_in_words(self) -> str:
        """Such as "08:00-12:00, 22:00-06:00+1". A question mark stands for what was not logged."""
        text = ", ".join(f"{self._clock(in_s)}-{self._clock(out_s)}" for in_s, out_s in self.stays)
        return text.removesuffix("?") if self.still_here else text

    def _clock(self, time_s: float | None) -> str:
        if time_s is None:
            return "?"
        at = datetime.fromtimestamp(time_s)
        return f"{at:%H:%M}" + (f"+{days}" if (days := (at.date() - self.day).days) else "")


class Day:
    """Everyone's hours on one day. The totals are at hand; a row is made only when it is asked for."""

    def __init__(self, day: date, people: Sequence[Person], stays: Stays, is_open: Array) -> None:
        self.day, self._people, self._stays = day, people, stays
        durations_s = stays.out_s - stays.in_s
        self._here, self._guessed = set(stays.who[is_open].tolist()), set(stays.who[stays.is_guess].tolist())
        self._flagged = np.unique(stays.who[(np.isnan(durations_s) & ~is_open) | stays.is_guess])
        self.hours, self.flagged = float(np.nansum(durations_s)) / 3600, len(self._flagged)

    def rows(self, *, only_flagged: bool = False) -> Iterator[Hours]:
        """By name."""
        stays = self._stays.where(np.isin(self._stays.who, self._flagged)) if only_flagged else self._stays
        for who, theirs in groupby(stays.each(), itemgetter(0)):
            yield Hours(
                self.day, self._people[who], [stay for _, stay in theirs], who in self._here, who in self._guessed
            )


def hours_by_day(
    gallery: Gallery,
    first: date | None = None,
    last: date | None = None,
    *,
    text: str = "",
    group: str = "",
    zone: tzinfo | None = None,
) -> Iterator[Day]:
    """The days on which anyone came, newest first, read as they are asked for. Guests have no hours.

    `text` finds people as a search does, and `group` is the whole name of one.
    """
    gallery.refresh()
    people = sorted(
        gallery.visits.people_matching(text, group).values(), key=lambda each: (each.name.casefold(), each.id)
    )
    numbers = {person.id: number for number, person in enumerate(people)}
    person_ids = numbers if len(people) < len(gallery.roster.people) else None
    longest_s, now_s = gallery.settings.longest_stay_s, time.time()
    reach_s = longest_s + REPEAT_S  # how far from a stay the visits lie that bear on it
    for days in _runs_of_days(gallery, first or FIRST_DAY, last or LAST_DAY, zone) if people else ():
        since_s, until_s = day_start(days[-1], zone).timestamp(), day_end(days[0], zone).timestamp()
        stays = pair_up(gallery.visits.columns(since_s - reach_s, until_s + reach_s, person_ids), numbers, longest_s)
        start_s, is_their_last = np.fmin(stays.in_s, stays.out_s), np.diff(stays.who, append=-1) != 0
        is_open = is_their_last & np.isnan(stays.out_s) & (start_s >= now_s - longest_s)
        for day in days:
            began = (start_s >= day_start(day, zone).timestamp()) & (start_s < day_end(day, zone).timestamp())
            if began.any():
                yield Day(day, people, stays.where(began), is_open[began])


def export_hours(gallery: Gallery, report: Iterable[Hours], path: Path) -> int:
    """Returns the number of rows."""
    return export_table(gallery, "hours", HEADINGS, [_cells(each) for each in report], path)


def _cells(row: Hours) -> list[Cell]:
    person = row.person
    return [row.day, person.name, person.ref, person.id, round(row.hours, 4), row.stays_in_words, row.note]


def _runs_of_days(gallery: Gallery, first: date, last: date, zone: tzinfo | None) -> Iterator[list[date]]:
    """The days to read at once, newest first, passing over times without visits."""
    while newest_s := gallery.visits.last_time_s(before_s=day_end(last, zone).timestamp()):
        last = min(last, day_of(newest_s, zone))
        if last < max(first, FIRST_DAY):
            return
        yield [last - back * ONE_DAY for back in range(min(DAYS_AT_ONCE, (last - first).days + 1))]
        last -= DAYS_AT_ONCE * ONE_DAY
