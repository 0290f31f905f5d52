"""Exports hours for payroll, and warns before retention deletes some that were never exported."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from core.attendance.exporting import export_table, local_cell
from core.attendance.hours import Hours, PeriodHours, hours_by_period
from core.attendance.local_time import ONE_DAY, day_of, period
from core.attendance.periods import Period
from core.errors import StorageError
from core.gallery import Gallery
from core.gallery.logs import Direction, Visit
from core.runtime.tables import Cell

SITE_RECORD = "exported_time"
PERSON_HEADINGS = ["name", "ref", "id"]
STAY_HEADINGS = ["day", *PERSON_HEADINGS, "groups", "in", "out", "hours", "by_hand", "note"]

ByHand = set[tuple[str, int]]  # the person's id and the whole second of each visit that was entered by hand
Exported = dict[str, dict[str, int]]  # by group and day, the seconds that its last export held; "" is everyone


@dataclass(frozen=True)
class HoursReport:
    """A request for hours: the period and filters. The window and the command show and export the same report."""

    gallery: Gallery
    first: date | None = None
    last: date | None = None
    by: Period = Period.DAY
    text: str = ""
    group: str = ""
    only_flagged: bool = False

    def periods(self) -> Iterator[PeriodHours]:
        return hours_by_period(self.gallery, self.first, self.last, by=self.by, text=self.text, group=self.group)

    def export(self, path: Path) -> list[Hours]:
        """Writes a row for each person and period and, in a workbook, one for each stay. Returns the former."""
        rows = [row for each in self.periods() for row in each.rows(only_flagged=self.only_flagged)]
        by_hand = self._by_hand()
        headings = [self.by.value, *PERSON_HEADINGS, "hours", "stays", "note", "groups", "flagged", "by_hand"]
        headings += ["first_in", "last_out"] if self.by is Period.DAY else ["first_day", "last_day"]
        export_table(
            self.gallery,
            "hours",
            headings,
            [_cells(row, by_hand) for row in rows],
            path,
            Stays=_stay_table(rows, by_hand),
        )
        if not (self.text or self.only_flagged):
            with suppress(StorageError):  # the file is written, and the warning merely stays
                self._note_export(rows)
        return rows

    def _by_hand(self) -> ByHand:
        """Finds the period's visits that were entered by hand. For older visits, only the sealed record says so."""
        since, until = period(self.first, self.last)
        until = until and until + timedelta(seconds=self.gallery.settings.longest_stay_s)
        visits = self.gallery.visits.search(since=since, until=until, text=self.text, group=self.group)
        return {(each.person.id, int(each.at.timestamp())) for each in visits if each.person and each.by_hand}

    def _note_export(self, rows: list[Hours]) -> None:
        """Records each day's exported total, and drops the days that are past retention."""
        seconds = Counter[str]()
        for stay in (stay for row in rows for stay in row.stays):
            seconds[str(day_of(stay.start_s))] += int(stay.duration_s)
        group = self.group.casefold()
        oldest = str(date.today() - timedelta(days=self.gallery.settings.visit_retention_days + 1))

        def noted(exported: Exported | None) -> Exported:
            earlier = (exported or {}).get(group, {})
            return (exported or {}) | {group: {day: earlier[day] for day in earlier if day >= oldest} | seconds}

        self.gallery.site.update(SITE_RECORD, noted)


def forget_export(gallery: Gallery, visit: Visit) -> None:
    """Counts the days on which a corrected visit's stay may have begun as not exported, even if their total fell."""
    at_s = visit.at.timestamp()
    earliest_s = at_s - (visit.direction is Direction.OUT) * gallery.settings.longest_stay_s
    first, last = str(day_of(earliest_s)), str(day_of(at_s))

    def without_days(exported: Exported | None) -> Exported:
        groups = (exported or {}).items()
        return {group: {day: days[day] for day in days if not first <= day <= last} for group, days in groups}

    if visit.person and (exported := gallery.site.get(SITE_RECORD)) and without_days(exported) != exported:
        with suppress(StorageError):
            gallery.site.update(SITE_RECORD, without_days)


def unexported_hours(gallery: Gallery) -> str:
    """A warning if retention will soon delete hours that no export has held, or else "".

    A site that has only ever exported certain groups, such as its staff, is warned about those alone.
    """
    settings, today = gallery.settings, date.today()
    exported: Exported = gallery.site.get(SITE_RECORD) or {"": {}}
    last = min(today - timedelta(days=settings.visit_retention_days - settings.hours_warning_days), today - ONE_DAY)
    days = []
    for each in hours_by_period(gallery, None, last) if settings.hours_warning_days else ():
        if each.hours and _exceeds_exports(each, exported):
            days.append(each.span.first)
    if not days:
        return ""
    deleted = max(min(days) + timedelta(days=settings.visit_retention_days), today)
    when = f"{min(days)} to {max(days)}" if min(days) < max(days) else min(days)
    return (
        f"Hours of {when} were never exported, and are deleted from {deleted} on. Export them, or keep visits longer."
    )


def _exceeds_exports(hours: PeriodHours, exported: Exported) -> bool:
    """True if a group that the site exports has hours that are missing from this day's exports.

    Totals also catch what came later: a night shift's end, a merge, or a move between groups.
    """
    day = str(hours.span.first)
    done, total_s = {group: days[day] for group, days in exported.items() if day in days}, 0
    for row in hours.rows():
        groups = {"", *map(str.casefold, row.person.membership.groups)}
        if row.hours and groups & exported.keys():
            if not groups & done.keys():
                return True
            total_s += sum(int(stay.duration_s) for stay in row.stays)
    by_groups_s = sum(seconds for group, seconds in done.items() if group)
    return total_s > max(done.get("", 0), by_groups_s)


def _cells(row: Hours, by_hand: ByHand) -> list[Cell]:
    person, span = row.person, row.span
    is_day = span.by is Period.DAY
    ins, outs = ([each for each in times if each is not None] for times in zip(*row.stays, strict=True))
    entered = sum((person.id, int(each)) in by_hand for each in (*ins, *outs))
    limits = (
        [local_cell(min(ins, default=None)), local_cell(max(outs, default=None))] if is_day else [span.first, span.last]
    )
    basics: list[Cell] = [span.first if is_day else span.label, person.name, person.ref, person.id, round(row.hours, 4)]
    return [*basics, row.stays_in_words, row.note, ", ".join(person.membership.groups), row.flagged, entered, *limits]


def _stay_table(rows: list[Hours], by_hand: ByHand) -> Iterator[list[Cell]]:
    yield [*STAY_HEADINGS]
    for each in (stay for row in rows for stay in row.each_stay()):
        person, (stay,) = each.person, each.stays
        marks = " and ".join(
            way for way, time_s in zip(("in", "out"), stay, strict=True) if (person.id, int(time_s or 0)) in by_hand
        )
        who = [person.name, person.ref, person.id, ", ".join(person.membership.groups)]
        yield [each.span.first, *who, *map(local_cell, stay), round(each.hours, 4), marks, each.note]
