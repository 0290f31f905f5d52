"""Who is here now, and who has come today: for the desk, and for a roll call."""

import time
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.attendance.exporting import export_table, local_cell
from core.attendance.local_time import day_of, day_start
from core.attendance.stays import Stay, pair_up
from core.gallery import Gallery, Person, clock
from core.gallery.clock import DAY_S
from core.gallery.logs import Direction, VisitColumns
from core.gallery.roster import CLOCK_SKEW_S
from core.runtime.tables import Cell

DOUBT_S = DAY_S  # how long a roll call still lists someone whose check-out is overdue


class Attendee(NamedTuple):
    """A person, or a guest by name, with the last of their stays that has a check-in."""

    who: Person | str
    in_s: float
    out_s: float | None

    @property
    def person(self) -> Person | None:
        return self.who if isinstance(self.who, Person) else None

    @property
    def name(self) -> str:
        return self.who.name if isinstance(self.who, Person) else self.who

    @property
    def ref(self) -> str:
        """The member's ref, or "guest"."""
        return (self.who.ref or "") if isinstance(self.who, Person) else "guest"


class Today(NamedTuple):
    """Who is present. Those `in_doubt` never checked out, and came longer ago than the longest stay."""

    at: datetime
    here: list[Attendee]
    arrivals: list[Attendee]  # everyone who has checked in since midnight, the latest first
    in_doubt: list[Attendee]


def read_today(gallery: Gallery) -> Today:
    gallery.refresh()
    now_s, longest_s = time.time(), gallery.settings.longest_stay_s
    midnight_s, since_s = day_start(day_of(now_s)).timestamp(), now_s - longest_s - DOUBT_S
    today = Today(clock.moment(now_s), [], [], [])
    for who, stays in _everyones_stays(gallery, since_s, now_s + CLOCK_SKEW_S):
        in_s, out_s = next((stay for stay in reversed(stays) if stay.in_s is not None), stays[-1])
        if in_s is None:
            continue
        attendee = Attendee(who, in_s, stays[-1].out_s if out_s is None else out_s)
        if in_s >= midnight_s:
            today.arrivals.append(attendee)
        if attendee.out_s is None:
            (today.here if now_s - in_s <= longest_s else today.in_doubt).append(attendee)
    today.arrivals.sort(key=lambda attendee: -attendee.in_s)
    for listed in today.here, today.in_doubt:
        listed.sort(key=lambda attendee: attendee.name.casefold())
    return today


def export_roll_call(gallery: Gallery, today: Today, path: Path) -> int:
    rows: list[list[Cell]] = [
        [each.name, each.ref, local_cell(each.in_s), state]
        for state, listed in (("here", today.here), ("missing check-out", today.in_doubt))
        for each in listed
    ]
    return export_table(gallery, "roll call", ["name", "ref", "checked_in", "state"], rows, path)


def _everyones_stays(gallery: Gallery, since_s: float, until_s: float) -> Iterator[tuple[Person | str, list[Stay]]]:
    """Yields each member and guest with their stays. Guests are matched by name, in any letter case."""
    members, signed = gallery.visits.columns(since_s, until_s), gallery.visits.of_guests(since_s, until_s)
    guests = VisitColumns(
        [visit.name.casefold() for visit in signed],
        np.array([visit.at.timestamp() for visit in signed]),
        np.array([visit.direction is Direction.IN for visit in signed], bool),
        np.zeros(len(signed), bool),
    )
    known: list[Mapping[str, Person | str]] = [gallery.everyone]
    known.append({visit.name.casefold(): visit.name for visit in reversed(signed)})
    for visits, by_key in zip((members, guests), known, strict=True):
        numbers, everyone = {key: number for number, key in enumerate(by_key)}, list(by_key.values())
        stays = pair_up(visits, numbers, gallery.settings.longest_stay_s)
        for number, theirs in stays.by_person():
            yield everyone[number], theirs
