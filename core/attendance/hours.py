"""Hours by person and period. A stay counts whole on the day that it began, so a night shift is one shift."""

import time
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, tzinfo
from typing import NamedTuple

import numpy as np

from core.attendance.local_time import FIRST_DAY, LAST_DAY, ONE_DAY, day_end, day_of, day_start
from core.attendance.periods import Period
from core.attendance.stays import Stay, Stays, pair_up
from core.frame import Array
from core.gallery import Gallery, Person
from core.gallery.clock import DAY_S
from core.gallery.storage.directions import REPEAT_S

DAYS_AT_ONCE = 10  # days in one query; enough that the overlap with the next query is a small share


class Span(NamedTuple):
    """A period, or the part of it that was asked for."""

    by: Period
    first: date
    last: date
    is_purged: bool = False  # retention may have deleted its first visits

    @property
    def label(self) -> str:
        return self.by.label(self.first)


class Hours(NamedTuple):
    """One person's period. Only stays with both ends count towards `hours`."""

    span: Span
    person: Person
    stays: list[Stay]
    still_here: bool  # the last stay's check-out is not due yet
    guessed_out_s: Collection[float]  # the check-outs that a two-way kiosk guessed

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
    def unconfirmed(self) -> bool:
        return bool(self.guessed_out_s)

    @property
    def flagged(self) -> int:
        """How many stays need correcting."""
        return sum(None in stay for stay in self.stays) - self.still_here + len(self.guessed_out_s)

    @property
    def note(self) -> str:
        notes = {"missing check-out": self.missing_check_out, "missing check-in": self.missing_check_in}
        notes |= {"unconfirmed check-out": self.unconfirmed, "still here": self.still_here}
        notes |= {"partly past retention": self.span.is_purged}
        return ", ".join(note for note, holds in notes.items() if holds)

    @property
    def stays_in_words(self) -> str:
        """A day's stays, such as "08:00-12:00, 22:00-?", where "?" was not logged. For longer periods, a count."""
        if self.span.by is not Period.DAY:
            return f"{len(self.stays)} {'stays' if self.stays[1:] else 'stay'}"
        text = ", ".join(f"{self._clock(in_s)}-{self._clock(out_s)}" for in_s, out_s in self.stays)
        return text.removesuffix("?") if self.still_here else text

    def each_stay(self) -> Iterator["Hours"]:
        """Splits these hours into one row for each stay."""
        for stay in self.stays:
            day, guessed = day_of(stay.start_s), [each for each in self.guessed_out_s if each == stay.out_s]
            still_here = self.still_here and stay is self.stays[-1]
            yield Hours(Span(Period.DAY, day, day), self.person, [stay], still_here, guessed)

    def _clock(self, time_s: float | None) -> str:
        if time_s is None:
            return "?"
        at = datetime.fromtimestamp(time_s)
        return f"{at:%H:%M}" + (f"+{days}" if (days := (at.date() - self.span.first).days) else "")


class PeriodHours:
    """Everyone's hours in one period, with the number of `flagged` stays. A row is made only when it is asked for."""

    def __init__(self, span: Span, people: Sequence[Person], stays: Stays, is_open: Array) -> None:
        self.span, self._people, self._stays = span, people, stays
        durations_s = stays.out_s - stays.in_s
        self._here = set(stays.who[is_open].tolist())
        self._is_flagged = (np.isnan(durations_s) & ~is_open) | stays.is_guess
        self.hours, self.flagged = float(np.nansum(durations_s)) / 3600, int(self._is_flagged.sum())

    def rows(self, *, only_flagged: bool = False) -> Iterator[Hours]:
        """Yields a row for each person, by name."""
        stays = self._stays
        if only_flagged:
            stays = stays.where(np.isin(stays.who, stays.who[self._is_flagged]))
        guesses = stays.where(stays.is_guess).by_person()
        guessed = {who: [stay.out_s or 0.0 for stay in theirs] for who, theirs in guesses}
        for who, theirs in stays.by_person():
            yield Hours(self.span, self._people[who], theirs, who in self._here, guessed.get(who, ()))


def hours_by_period(
    gallery: Gallery,
    first: date | None = None,
    last: date | None = None,
    *,
    by: Period = Period.DAY,
    text: str = "",
    group: str = "",
    zone: tzinfo | None = None,
) -> Iterator[PeriodHours]:
    """The periods in which anyone came, newest first, read as they are asked for. Guests have no hours.

    `text` finds people as a search does, and `group` is the whole name of one.
    """
    gallery.refresh()
    found = gallery.visits.people_matching(text, group)
    people = sorted(found.values(), key=lambda each: (each.name.casefold(), each.id))
    numbers = {person.id: number for number, person in enumerate(people)}
    person_ids = numbers if text or group else None
    longest_s, now_s = gallery.settings.longest_stay_s, time.time()
    reach_s = longest_s + REPEAT_S  # visits this far outside a period can affect its stays
    first, last = max(first or FIRST_DAY, FIRST_DAY), min(last or LAST_DAY, LAST_DAY)
    for spans in _span_batches(gallery, by, first, last, zone) if people else ():
        since_s, until_s = day_start(spans[-1].first, zone).timestamp(), day_end(spans[0].last, zone).timestamp()
        stays = pair_up(gallery.visits.columns(since_s - reach_s, until_s + reach_s, person_ids), numbers, longest_s)
        start_s, is_their_last = np.fmin(stays.in_s, stays.out_s), np.diff(stays.who, append=-1) != 0
        is_open = is_their_last & np.isnan(stays.out_s) & (start_s >= now_s - longest_s)
        for span in spans:
            begins_s, ends_s = day_start(span.first, zone).timestamp(), day_end(span.last, zone).timestamp()
            began = (start_s >= begins_s) & (start_s < ends_s)
            if began.any():
                yield PeriodHours(span, people, stays.where(began), is_open[began])


def _span_batches(gallery: Gallery, by: Period, first: date, last: date, zone: tzinfo | None) -> Iterator[list[Span]]:
    """Yields batches of periods to read in one query, newest first, skipping times without visits."""
    kept_since_s = time.time() - gallery.settings.visit_retention_days * DAY_S
    has_purged = gallery.visits.last_time_s(before_s=kept_since_s - DAY_S) is None
    purged_until = day_of(kept_since_s, zone) if has_purged else date.min
    while newest_s := gallery.visits.last_time_s(before_s=day_end(last, zone).timestamp()):
        newest, spans = min(last, day_of(newest_s, zone)), []
        for back in range(DAYS_AT_ONCE if by is Period.DAY else 1):
            start, end = by.around(newest, back=back)
            if (start := max(start, first)) <= (end := min(end, last)):
                spans.append(Span(by, start, end, start <= purged_until <= end))
        if not spans:
            return
        yield spans
        last = spans[-1].first - ONE_DAY
